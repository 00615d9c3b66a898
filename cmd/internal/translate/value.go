package translate

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
)

// A Value is a Go variable while a function is traced: a scalar, a struct or array, or a pointer.
type Value struct {
	// Node is the value of a scalar.
	Node *Node
	// Parts are the fields of a struct, or the elements of an array.
	Parts []*Value

	target *Value
	// born is the condition under which the variable exists. An assignment under the same one is certain.
	born *Node
}

// ValueOf returns a variable that holds v, which may have unexported fields but no pointers.
func ValueOf(v reflect.Value) *Value {
	value := &Value{born: yes}
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			value.Parts = append(value.Parts, ValueOf(field))
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			value.Parts = append(value.Parts, ValueOf(v.Index(i)))
		}
	case v.CanFloat():
		value.Node = &Node{Number: v.Float()}
	default:
		value.Node = nodeOf(constantOf(v))
	}
	return value
}

func nodeOf(k constant.Value) *Node {
	switch k.Kind() {
	case constant.Bool:
		return truth(constant.BoolVal(k))
	case constant.String:
		return &Node{text: constant.StringVal(k)}
	}
	number, _ := constant.Float64Val(k)
	return &Node{Number: number}
}

// At returns the part at the end of a path of indexes. It follows pointers on the way.
func (v *Value) At(path ...int) *Value {
	for _, i := range path {
		v = v.follow().Parts[i]
	}
	return v
}

// Pointer returns a pointer to the variable.
func (v *Value) Pointer() *Value { return &Value{target: v} }

// follow returns what v points to, or v itself if it is no pointer.
func (v *Value) follow() *Value {
	if v.target != nil {
		return v.target
	}
	return v
}

// clone returns a new variable with the same value.
func (v *Value) clone(born *Node) *Value {
	c := &Value{Node: v.Node, target: v.target, born: born}
	for _, part := range v.Parts {
		c.Parts = append(c.Parts, part.clone(born))
	}
	return c
}

// zero returns a new variable of a type.
func (s *Source) zero(at token.Pos, t types.Type, born *Node) *Value {
	v := &Value{born: born}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for field := range u.Fields() {
			v.Parts = append(v.Parts, s.zero(at, field.Type(), born))
		}
	case *types.Array:
		for range u.Len() {
			v.Parts = append(v.Parts, s.zero(at, u.Elem(), born))
		}
	case *types.Basic:
		if v.Node = new(Node); is(t, types.IsBoolean) {
			v.Node = no
		}
	case *types.Pointer:
	default:
		s.refuse(at, "the type "+t.String())
	}
	return v
}

// store assigns a value where a condition holds.
func (s *Source) store(at token.Pos, to, from *Value, where *Node) {
	for i, part := range to.Parts {
		s.store(at, part, from.Parts[i], where)
	}
	switch {
	case where == to.born:
		to.Node, to.target = from.Node, from.target
	case to.target != from.target:
		s.refuse(at, "a pointer that depends on a graph's inputs")
	case to.Node != nil:
		to.Node = Where(where, from.Node, to.Node)
	}
}
