//go:build !linux

package td3

func preferHugePages([]float32) {}
