package table_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/headway/headway/internal/table"
)

// read returns the numbers under the names a and b, row by row, with −1 for a missing one.
func read(text string) ([]float64, error) {
	r, err := table.NewReader("f.csv", strings.NewReader(text), func(names []string) bool {
		return slices.Contains(names, "a") && slices.Contains(names, "b")
	})
	if err != nil {
		return nil, err
	}
	var values []float64
	for r.Next() {
		for _, name := range []string{"a", "b"} {
			v, err := r.Number(slices.Index(r.Header, name))
			if err != nil {
				return nil, err
			}
			if math.IsNaN(v) {
				v = -1
			}
			values = append(values, v)
		}
	}
	return values, r.Err()
}

func TestSpellingsOfOneTable(t *testing.T) {
	const clean = "a,b\n1.5,\n-2,1234.5\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":                  clean,
		"BOM and CRLF":           "\ufeffa,b\r\n1.5,\r\n-2,1234.5",
		"CR":                     "a,b\r1.5,\r-2,1234.5\r",
		"a mark for each column": "a;b\n1.5;\n-2;1234,5\n",
		"UTF-16":                 utf16,
		"decimal commas":         "a;b\n1,5;\n-2;1234,5\n",
		"quoted commas":          "a,b\n\"1,5\",\n-2,\"1234,5\"\n",
		"tabs":                   "b\ta\n\t1.5\n1234.5\t-2\n",
		"spaces":                 "# a  b\n1.5  NaN\n -2  1234.5\n",
		"title":                  "Run 7, \"wet\n\na,b\n1.5,\n-2,1234.5\n",
		"empty rows":             "a,b\n\n,\n1.5,\n  \n# paused\n-2,1234.5\n,\n",
		"padding":                " a , b ,\n 1.5 , n/a\n-2 , \"1234.5\",,\n",
		"thousands in commas":    "a,b\n1.5,\n−2,\"1,234.5\"\n",
		"thousands in points":    "a;b\n1,5;\n-2;1.234,5\n",
		"thousands in spaces":    "a;b\n1,5;\n-2;1\u202f234,5\n",
	} {
		values, err := read(text)
		assert.NoError(t, err, name)
		assert.Equal(t, []float64{1.5, -1, -2, 1234.5}, values, name)
	}
}

func TestNumbersAreRoundedAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var want []float64
	for range 5000 {
		cell := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(14)), 'f', rng.IntN(14), 64)
		v, err := strconv.ParseFloat(cell, 64)
		require.NoError(t, err)
		text.WriteString(cell + ",0\n")
		want = append(want, v, 0)
	}
	got, err := read("a,b\n" + text.String())
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "f.csv: the file is empty",
		"title\nx;y\n1;2\n":           `f.csv:2: the needed columns are not among "x, y"`,
		"PK\x03\x04\x00":              "f.csv:1: this is not a text file",
		"title\na,b\n1,2\n\n3":        "f.csv:5: the row has 1 cells but the header has 2",
		"a,b\n1,5,2,5\n":              "f.csv:2: the row has 4 cells",
		"a,b\n1,2\n3,\"4\n5,6\n":      "f.csv:3: extraneous or missing \"",
		"a,b\n#DIV/0!,1\n":            `f.csv:2: a is "#DIV/0!"`,
		"a;b\n####;\n#NV;1\n":         `f.csv:3: a is "#NV"`,
		"a;b\n#¡VALOR!;1\n":           `f.csv:2: a is "#¡VALOR!"`,
		"a,b\n####,1\n":               `f.csv:2: a is "####"`,
		"a,b\n\"10,000\",0.5\n":       `f.csv:2: b is "0.5", but earlier numbers have another`,
		"a;b\n10.000;1\n11.000;0,5\n": `f.csv:3: b is "0,5", but earlier numbers have another`,
		"a,b\n1,fast\n":               `f.csv:2: b is "fast", which is not a number`,
		"a,b\n1,1.2.3\n":              `f.csv:2: b is "1.2.3"`,
		"a,b\n0.5,1\n1,\"1,234\"":     `f.csv:3: b is "1,234", but earlier numbers have another`,
	} {
		_, err := read(text)
		assert.ErrorContains(t, err, want)
	}
}
