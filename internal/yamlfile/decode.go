package yamlfile

import (
	"encoding"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/headway/headway/internal/finite"
)

// Decode stores the value in what into points at, and leaves alone whatever the
// file does not mention. A list replaces its default whole. The error of an
// [encoding.TextUnmarshaler] must read on from the key: "must be a speed".
func (n Node) Decode(into any) error {
	n.layout = reflect.TypeOf(into).Elem()
	return n.decode(reflect.ValueOf(into).Elem())
}

// DecodeAt is [Node.Decode] into the field that a dotted key names.
func (n Node) DecodeAt(key string, into any) error {
	n.layout = reflect.TypeOf(into).Elem()
	return n.decodeAt(key, reflect.ValueOf(into).Elem())
}

func (n Node) decode(v reflect.Value) error {
	switch target := v.Addr().Interface().(type) {
	case *Node:
		*target = n
		return nil
	case encoding.TextUnmarshaler:
		if !n.isSingle() {
			return n.mustBe("a single value")
		}
		if err := target.UnmarshalText([]byte(n.Text())); err != nil {
			return n.Errorf("%s %w", n.key, err)
		}
		return nil
	}

	switch v.Kind() {
	case reflect.Pointer:
		if inner := v.Type().Elem(); n.isNull() && inner.Kind() == reflect.Struct {
			// Where {} is valid and means something, nothing could mean that or no key at all.
			if !slices.ContainsFunc(fieldsOf(inner), field.required) {
				return n.mustBe("a mapping, or {}")
			}
			return nil
		}
		fresh := reflect.New(v.Type().Elem()) // the default may be shared
		if !v.IsNil() {
			fresh.Elem().Set(v.Elem())
		}
		v.Set(fresh)
		return n.decode(fresh.Elem())
	case reflect.Struct:
		return n.decodeStruct(v)
	case reflect.Slice:
		items, err := n.Items()
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = items[i].decode(v.Index(i))
		}
		return err
	}
	return n.decodeSingle(v)
}

func (n Node) isSingle() bool { return !n.isNull() && !n.IsList() && !n.IsMapping() }

func (n Node) decodeSingle(v reflect.Value) error {
	text := strings.TrimSpace(n.Text())
	switch {
	case v.Kind() == reflect.String:
		if !n.isSingle() {
			return n.mustBe("text")
		}
		if v.Type() != reflect.TypeFor[string]() { // one of a few names
			text = strings.ToLower(text)
		}
		v.SetString(text)
	case v.Kind() == reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		if i < 0 {
			return n.mustBe("true or false")
		}
		v.SetBool(i%2 == 1)
	case v.CanFloat():
		f, ok := Number(text)
		if !ok && strings.IndexFunc(text, unicode.IsDigit) >= 0 {
			return n.mustBe("a finite number, in SI and without a unit")
		} else if !ok || v.OverflowFloat(f) {
			return n.mustBe("a finite number")
		}
		v.SetFloat(f)
	case v.CanInt():
		i, err := strconv.ParseInt(digits(text), 10, v.Type().Bits())
		if err != nil {
			return n.mustBe("a whole number")
		}
		v.SetInt(i)
	case v.CanUint():
		u, err := strconv.ParseUint(digits(text), 10, v.Type().Bits())
		if err != nil {
			return n.mustBe("a whole number, 0 or more")
		}
		v.SetUint(u)
	default:
		panic("yamlfile: cannot decode into " + v.Type().String())
	}
	return nil
}

// Number parses a finite number. "_" may group its digits, and the minus sign
// may be the typographer's, as it is in text pasted from a document.
func Number(text string) (float64, bool) {
	f, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(text, "_", ""), "−", "-"), 64)
	return f, err == nil && finite.Is(f)
}

// digits writes out a number such as 1e5 or 100_000.
func digits(text string) string {
	if f, ok := Number(text); ok && math.Abs(f) < 1<<53 {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return text
}

func (n Node) decodeStruct(v reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := e.Value.decodeAt(e.Key, v); err != nil {
			return err
		}
	}
	for _, f := range fieldsOf(v.Type()) {
		if f.required() && !slices.ContainsFunc(entries, func(e Entry) bool { return normal(e.Key) == f.key }) {
			return n.Errorf("%s is missing", join(n.key, f.key))
		}
	}
	return nil
}

func (n Node) decodeAt(key string, v reflect.Value) error {
	for part := range strings.SplitSeq(key, ".") {
		fields, want := fieldsOf(v.Type()), normal(part)
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == want })
		if i < 0 && slices.Contains(RetiredKeys(v.Type()), want) {
			n.dropped.Store(retiredUse{n.line, want}, nil)
			return nil
		}
		if i < 0 {
			return n.Errorf("unknown key %.60q%s", part, hint(want, fields, n.layout))
		}
		v = v.FieldByIndex(fields[i].index)
	}
	return n.decode(v)
}

// A field is one key of a struct, or of a struct inlined in it.
type field struct {
	key   string
	index []int
	typ   reflect.Type
	tag   reflect.StructTag
}

func (f field) required() bool { return strings.Contains(f.tag.Get("jsonschema"), "required") }

// Keys yields the keys of a struct, each with its field's type.
func Keys(t reflect.Type) iter.Seq2[string, reflect.Type] {
	return func(yield func(string, reflect.Type) bool) {
		for _, f := range fieldsOf(t) {
			if !yield(f.key, f.typ) {
				return
			}
		}
	}
}

var fieldCache sync.Map // reflect.Type → []field

// fieldsOf returns none unless t is a struct.
func fieldsOf(t reflect.Type) []field {
	if t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case key != "" && key != "-":
			fields = append(fields, field{key, f.Index, f.Type, f.Tag})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}
