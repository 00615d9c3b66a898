package gifstream

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// Colours are told apart by the top six bits of each channel.
const bins = 1 << 18

func bin(pixel uint32) uint32 { return pixel>>2&0x3f | pixel>>4&0xfc0 | pixel>>6&0x3f000 }

func middle(bin uint32) color.RGBA {
	channel := func(shift int) uint8 { return uint8(bin>>shift)<<2 | 2 }
	return color.RGBA{R: channel(0), G: channel(6), B: channel(12), A: 0xff}
}

// A Histogram counts the colours in some frames. Its zero value is ready.
type Histogram struct{ counts []int }

// Add counts the pixels of an opaque frame.
func (c *Histogram) Add(frame *image.RGBA) {
	if c.counts == nil {
		c.counts = make([]int, bins)
	}
	for pix := frame.Pix; len(pix) >= 4; pix = pix[4:] {
		c.counts[bin(binary.LittleEndian.Uint32(pix))]++
	}
}

// choose returns up to n colours. Each in turn is the one that those before it
// serve worst, by its distance from them and by how common it is. Flat areas thus
// keep their colours, and need no dithering, which would not compress.
func (c *Histogram) choose(n int) color.Palette {
	type candidate struct {
		color.RGBA
		weight, distance float64
	}
	var candidates []candidate
	for b, count := range c.counts {
		if count > 0 {
			candidates = append(candidates, candidate{middle(uint32(b)), math.Sqrt(float64(count)), 1 << 18})
		}
	}
	var palette color.Palette
	for range min(n, len(candidates)) {
		worst := candidates[0]
		for _, k := range candidates {
			if k.weight*k.distance > worst.weight*worst.distance {
				worst = k
			}
		}
		palette = append(palette, worst.RGBA)
		for i := range candidates {
			k := &candidates[i]
			r, g, b := float64(k.R)-float64(worst.R), float64(k.G)-float64(worst.G), float64(k.B)-float64(worst.B)
			k.distance = min(k.distance, r*r+g*g+b*b)
		}
	}
	return palette
}
