//go:build purego || !amd64

package kernel

func supported() []*simd { return nil }
