package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// report passes on what an FMU logs, unless it only says that all is well.
func report(s status, message string) {
	if s != statusOK {
		fmt.Fprintf(os.Stderr, "%v: %s\n", s, strings.TrimSpace(message))
	}
}

// printfLogger returns the logger of FMI 2, which takes printf's arguments. Go has no
// such callbacks, so this one takes all the places where the first few can be.
func printfLogger() uintptr {
	type (
		word = uintptr
		text = *byte
	)
	switch {
	case runtime.GOOS == "windows": // all are passed as words
		return purego.NewCallback(func(_, _ word, s status, _, format text, a, b, c, d, e, f word) word {
			report(s, sprintf(goString(format), []word{a, b, c, d, e, f}, nil))
			return 0
		})
	case runtime.GOOS == "darwin" && runtime.GOARCH == "arm64": // all are on the stack, past eight registers
		return purego.NewCallback(func(_, _ word, s status, _, format text, _, _, _, a, b, c, d, e, f word) word {
			report(s, sprintf(goString(format), []word{a, b, c, d, e, f}, nil))
			return 0
		})
	}
	return purego.NewCallback(func(_, _ word, s status, _, format text, a, b, c, d, e, f word, u, v, w, x float64) word {
		report(s, sprintf(goString(format), []word{a, b, c, d, e, f}, []float64{u, v, w, x}))
		return 0
	})
}

// conversion matches one of printf's: its flags, width and precision, its size and its verb.
var conversion = regexp.MustCompile(`%([-+ #0]*\d{0,2}(?:\.\d{0,2})?)(hh?|ll?|[jzt])?(.?)`)

// sprintf formats as C does. If floats is nil they are among the words. From the
// first conversion that it cannot follow, it leaves the format as it is.
func sprintf(format string, words []uintptr, floats []float64) string {
	lost := false
	return conversion.ReplaceAllStringFunc(format, func(all string) string {
		parts := conversion.FindStringSubmatch(all)
		spec, size, verb := "%"+parts[1], parts[2], parts[3]
		if all == "%%" {
			return "%"
		}
		isFloat := strings.ContainsAny(verb, "eEfFgG")
		if isFloat && floats != nil {
			if lost = lost || len(floats) == 0; lost {
				return all
			}
			defer func() { floats = floats[1:] }()
			return fmt.Sprintf(spec+verb, floats[0])
		}
		if lost = lost || len(words) == 0 || !isFloat && !strings.ContainsAny(verb, "diuxXocsp"); lost {
			return all
		}
		word := &words[0]
		words = words[1:]
		signed, unsigned := int64(int32(*word)), uint64(uint32(*word))
		if size != "" && size[0] != 'h' && (size != "l" || runtime.GOOS != "windows") {
			signed, unsigned = int64(*word), uint64(*word)
		}
		switch verb {
		case "s":
			return fmt.Sprintf(spec+verb, goString(*(**byte)(unsafe.Pointer(word))))
		case "d", "i":
			return fmt.Sprintf(spec+"d", signed)
		case "u":
			return fmt.Sprintf(spec+"d", unsigned)
		case "p":
			return fmt.Sprintf("%#x", *word)
		case "x", "X", "o", "c":
			return fmt.Sprintf(spec+verb, unsigned)
		}
		return fmt.Sprintf(spec+verb, math.Float64frombits(uint64(*word)))
	})
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func goString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}
