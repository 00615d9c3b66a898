package table

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// grouped matches a number whose thousands are marked in a way that cannot be
// taken for a decimal mark: by spaces or apostrophes, by a mark that occurs twice,
// or by one mark before the other.
var grouped = regexp.MustCompile(`^[-+]?\d{1,3}(?:(?:[ '’\x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?` +
	`|((?:,\d{3})+\.\d+|(?:,\d{3}){2,})|((?:\.\d{3})+,\d+|(?:\.\d{3}){2,}))$`)

// ambiguous says whether the one mark of a number could also be that of thousands.
func ambiguous(number string, mark byte) bool {
	digits := strings.TrimLeft(number, "+-−")
	i := strings.IndexByte(digits, mark)
	return 1 <= i && i <= 3 && len(digits) == i+4 && digits[0] != '0'
}

var ungroup = strings.NewReplacer(" ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")

// ErrNotANumber is in the error for a cell that holds other text.
var ErrNotANumber = errors.New("not a number")

// Number returns the number in a named column of the present row, or NaN if the
// cell is empty or says that it has no value. A number such as 1,234 is refused
// among ones with a decimal point, and 1.234 among ones with a comma.
func (r *Reader) Number(column int) (float64, error) { return r.NumberIn(column, r.Cell(column)) }

// NumberIn is [Reader.Number] for a part of the column's cell.
func (r *Reader) NumberIn(column int, cell string) (float64, error) {
	if cell == "" {
		return math.NaN(), nil
	}
	v, mark, err := parse(cell)
	if err != nil {
		switch strings.ToLower(cell) {
		case "na", "n/a", "#n/a", "null", "none", "-":
			return math.NaN(), nil
		}
		if v, mark, err = parse(plain(cell)); err != nil {
			return 0, r.Errorf("%s is %.40q, which is %w", r.Header[column], cell, ErrNotANumber)
		}
	}
	if mark != 0 && (mark != r.decimals[column] || !r.proven) {
		return v, r.checkMark(column, cell, mark)
	}
	return v, nil
}

// checkMark refuses two decimal marks in one file, if either could be that of thousands.
func (r *Reader) checkMark(column int, cell string, mark byte) error {
	r.decimal = cmp.Or(r.decimal, mark)
	changed, sure := r.decimals[column] != 0 && r.decimals[column] != mark, !ambiguous(cell, mark)
	if (changed || mark != r.decimal) && (!sure || !r.proven) {
		return r.Errorf("%s is %.40q, but earlier numbers have another decimal mark; use one mark, and none for thousands", r.Header[column], cell)
	}
	r.decimals[column], r.proven = mark, r.proven || sure
	return nil
}

// parse reads a number and returns its decimal mark, if it has one.
func parse(s string) (v float64, mark byte, err error) {
	if v, mark, ok := parseShort(s); ok {
		return v, mark, nil
	}
	if strings.IndexByte(s, ',') >= 0 {
		s, mark = strings.Replace(s, ",", ".", 1), ','
	} else if strings.IndexByte(s, '.') >= 0 {
		mark = '.'
	}
	v, err = strconv.ParseFloat(s, 64)
	return v, mark, err
}

// parseShort is a quicker parse for a plain number of up to 15 digits. Its digits
// and its power of ten are then exact, so their quotient is rounded correctly.
func parseShort(s string) (v float64, mark byte, ok bool) {
	s, negative := strings.CutPrefix(s, "-")
	if len(s) > 15 {
		return 0, 0, false
	}
	var digits, scale int64 = 0, 1
	for i := range len(s) {
		switch c := s[i]; {
		case c-'0' <= 9:
			if digits, ok = 10*digits+int64(c-'0'), true; mark != 0 {
				scale *= 10
			}
		case mark == 0 && (c == '.' || c == ','):
			mark = c
		default:
			return 0, 0, false
		}
	}
	if v = float64(digits) / float64(scale); negative {
		v = -v
	}
	return v, mark, ok
}

// plain undoes a spreadsheet's typography.
func plain(s string) string {
	s = strings.Replace(s, "−", "-", 1)
	switch m := grouped.FindStringSubmatch(s); {
	case m == nil:
		return s
	case m[1] != "":
		return strings.ReplaceAll(s, ",", "")
	case m[2] != "":
		return strings.ReplaceAll(s, ".", "")
	}
	return ungroup.Replace(s)
}
