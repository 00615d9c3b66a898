package translate

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Initializer returns a constant initialiser with the value of v, whose type the
// source declares. It leaves out what is zero.
func (c *C) Initializer(v reflect.Value) (_ string, err error) {
	defer catch(&err)
	o := c.find(strings.TrimPrefix(v.Type().PkgPath(), c.module+"/") + "." + v.Type().Name())
	c.typeName(o.Pos(), o.Type())
	return c.initializer(o.Pos(), o.Type(), v), nil
}

func (c *C) initializer(at token.Pos, t types.Type, v reflect.Value) string {
	var parts []string
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if f := u.Field(i); !v.Field(i).IsZero() {
				parts = append(parts, "."+c.names[f]+" = "+c.initializer(f.Pos(), f.Type(), v.Field(i)))
			}
		}
	case *types.Array:
		for i := range v.Len() {
			if !v.Index(i).IsZero() {
				parts = append(parts, fmt.Sprintf(".at[%d] = %s", i, c.initializer(at, u.Elem(), v.Index(i))))
			}
		}
	case *types.Basic:
		if v.CanFloat() {
			return Float(v.Float(), v.Type().Bits())
		}
		return c.literal(at, t, constantOf(v))
	default:
		c.refuse(at, "a stored "+t.String())
	}
	const width = 80
	if line := strings.Join(parts, ", "); len(line) <= width {
		return "{" + cmp.Or(line, "0") + "}"
	}
	return "{\n" + indent(strings.Join(parts, ",\n")+",\n") + "}"
}

// constantOf returns a bool, string or integer, which may be an unexported field.
func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.Kind() == reflect.Bool:
		return constant.MakeBool(v.Bool())
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	}
	return constant.MakeString(v.String())
}

// literal returns a constant of a type, by name if it is one of an enumeration.
func (c *C) literal(at token.Pos, t types.Type, v constant.Value) string {
	name := c.typeName(at, t)
	for _, k := range enumeration(t) {
		if constant.Compare(k.Val(), token.EQL, v) {
			return c.names[k]
		}
	}
	switch number, _ := constant.Float64Val(constant.ToFloat(v)); {
	case v.Kind() == constant.String && constant.StringVal(v) == "":
		return "0"
	case v.Kind() == constant.String:
		c.refuse(at, "the string "+v.String())
	case name == "float":
		return Float(number, 32)
	case is(t, types.IsFloat):
		return Float(number, 64)
	}
	return v.ExactString()
}

// Float returns the shortest constant of 32 or 64 bits that C reads back as v.
func Float(v float64, bits int) string {
	text := strconv.FormatFloat(v, 'g', -1, bits)
	switch {
	case math.IsNaN(v):
		return "NAN"
	case math.IsInf(v, 0):
		return strings.NewReplacer("+", "", "Inf", "INFINITY").Replace(text)
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	if bits == 32 {
		return text + "f"
	}
	return text
}
