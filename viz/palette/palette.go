package palette

import (
	"image/color"
	"math"
)

// The colours, all opaque.
var (
	Blue      = RGB(0x0072b2)
	Orange    = RGB(0xe69f00)
	Green     = RGB(0x009e73)
	Vermilion = RGB(0xd55e00)
	Purple    = RGB(0xcc79a7)
	Sky       = RGB(0x56b4e9)
	Yellow    = RGB(0xf0e442)

	Ink   = RGB(0x1f2430) // text and axes on paper
	Grey  = RGB(0x7a8190) // what is there for reference
	White = RGB(0xffffff)
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// SeriesLength is the number of colours after which [Series] repeats.
const SeriesLength = 7

// Series returns the colour of line i, from 0, on white.
func Series(i int) color.NRGBA {
	series := [SeriesLength]color.NRGBA{Blue, Orange, Green, Vermilion, Purple, Sky, Ink}
	return series[i%len(series)]
}

// Ramp returns a colour for an ordered quantity from 0 to 1. It runs from blue
// through green to yellow, and grows lighter all the way.
func Ramp(share float64) color.NRGBA {
	return along(share, RGB(0x27408b), Blue, Green, RGB(0x8fbf3f), RGB(0xf0c830))
}

// Diverging returns a colour for a signed quantity from −1 to 1: vermilion below
// zero, nearly white at zero, and blue above.
func Diverging(share float64) color.NRGBA {
	return along((share+1)/2, RGB(0x7f2c00), Vermilion, RGB(0xf5c183), RGB(0xf7f7f5), RGB(0xa5d3ee), Blue, RGB(0x003c66))
}

func along(share float64, stops ...color.NRGBA) color.NRGBA {
	at := unit(share) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return Mix(stops[i], stops[i+1], at-float64(i))
}

// Mix returns the colour that lies a share of the way from a to b.
func Mix(a, b color.NRGBA, share float64) color.NRGBA {
	share = unit(share)
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

// Fade returns c with its opacity scaled by a share from 0 to 1.
func Fade(c color.NRGBA, share float64) color.NRGBA {
	c.A = uint8(math.Round(float64(c.A) * unit(share)))
	return c
}

// unit clamps a share to [0, 1], and takes NaN for 0.
func unit(share float64) float64 {
	if share > 0 {
		return min(share, 1)
	}
	return 0
}
