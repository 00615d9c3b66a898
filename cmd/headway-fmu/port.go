package main

import (
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/headway/headway/internal/fmi"
)

// A port sets or gets a group of variables.
type port struct {
	fmi.Group
	values   buffer
	lib      *library
	function string
	address  uintptr
}

// newPort returns the port that calls the function "Set" or "Get" of the group's type.
func newPort(lib *library, verb string, group fmi.Group, version int) *port {
	function := verb + string(group.Type)
	return &port{group, newBuffer(group, version), lib, function, lib.address(function)}
}

func (p *port) call(fmu instance) error {
	// FMI 2 has no last argument, and C lets a caller pass one too many.
	result, _, _ := purego.SyscallN(p.address, uintptr(fmu),
		uintptr(unsafe.Pointer(&p.Refs[0])), uintptr(len(p.Refs)), uintptr(p.values.pointer()), uintptr(p.Len))
	return status(result).check(p.lib, p.function)
}

// A buffer is an array of one of C's types.
type buffer interface {
	fill(from []float64)
	at(i int) float64
	pointer() unsafe.Pointer
}

func newBuffer(group fmi.Group, version int) buffer {
	switch n := group.Len; group.Type {
	case "Float32":
		return make(array[float32], n)
	case "Int8":
		return make(array[int8], n)
	case "UInt8":
		return make(array[uint8], n)
	case "Int16":
		return make(array[int16], n)
	case "UInt16":
		return make(array[uint16], n)
	case "Int32", "Integer":
		return make(array[int32], n)
	case "UInt32":
		return make(array[uint32], n)
	case "Int64":
		return make(array[int64], n)
	case "UInt64":
		return make(array[uint64], n)
	case "Boolean":
		if version == 2 {
			return make(array[int32], n)
		}
		return make(array[uint8], n)
	default:
		return make(array[float64], n)
	}
}

type array[T float32 | float64 | int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64] []T

func (a array[T]) fill(from []float64) {
	for i := range a {
		a[i] = T(from[i])
	}
}

func (a array[T]) at(i int) float64        { return float64(a[i]) }
func (a array[T]) pointer() unsafe.Pointer { return unsafe.Pointer(&a[0]) }
