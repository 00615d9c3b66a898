// Package gifstream encodes a looping GIF89a one frame at a time, on any number
// of threads, and stores only the pixels that change. The standard encoder needs
// every frame in memory at once, which is over a gigabyte for two minutes.
package gifstream

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"slices"
)

// unchanged is the index of the transparent colour, through which the frame before shows.
const unchanged = 255

// A Format is what all frames share: their size and their colours.
type Format struct {
	size    image.Point
	palette color.Palette
}

// NewFormat returns the format for frames of a size, with colours like those counted.
func NewFormat(size image.Point, colours *Histogram) *Format {
	return &Format{size, colours.choose(unchanged)}
}

// Write writes the file whose frames are in the parts.
func (f *Format) Write(w io.Writer, parts []bytes.Buffer) error {
	const globalTableOf256 = 0xf7
	head := append(words([]byte("GIF89a"), f.size.X, f.size.Y), globalTableOf256, 0, 0)
	table := make([]byte, 3*256)
	for i, c := range f.palette {
		rgb := c.(color.RGBA)
		copy(table[3*i:], []byte{rgb.R, rgb.G, rgb.B})
	}
	const loopForEver, trailer = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00", "\x3b"

	pieces := []io.Reader{bytes.NewReader(slices.Concat(head, table, []byte(loopForEver)))}
	for i := range parts {
		pieces = append(pieces, &parts[i])
	}
	_, err := io.Copy(w, io.MultiReader(append(pieces, bytes.NewBufferString(trailer))...))
	return err
}

func words(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint16(b, uint16(v))
	}
	return b
}

// An Encoder encodes frames on one thread.
type Encoder struct {
	*Format
	nearest    []uint8 // by a colour's bin; unchanged until it is first needed
	indices    []uint8
	blank      []uint8 // a row that is unchanged
	compressor lzw.Writer
	compressed bytes.Buffer
}

// NewEncoder returns an encoder of frames in this format.
func (f *Format) NewEncoder() *Encoder {
	return &Encoder{
		Format: f, nearest: bytes.Repeat([]byte{unchanged}, bins),
		indices: make([]uint8, f.size.X*f.size.Y), blank: bytes.Repeat([]byte{unchanged}, f.size.X),
	}
}

// Frame appends a frame that shows for a delay, in hundredths of a second. It
// follows the frame before, which is nil for the first. Neither may be part of a larger image.
func (e *Encoder) Frame(out *bytes.Buffer, before, now *image.RGBA, delay int) {
	changed := e.index(before, now)

	const keepAndTransparent, codeWidth, longestBlock = 0x05, 8, 255
	out.Write(append(words([]byte{0x21, 0xf9, 4, keepAndTransparent}, delay), unchanged, 0))
	out.Write(append(words([]byte{0x2c}, changed.Min.X, changed.Min.Y, changed.Dx(), changed.Dy()), 0, codeWidth))

	e.compressed.Reset()
	e.compressor.Reset(&e.compressed, lzw.LSB, codeWidth)
	for y := changed.Min.Y; y < changed.Max.Y; y++ {
		_, _ = e.compressor.Write(e.indices[y*e.size.X:][changed.Min.X:changed.Max.X]) // a buffer never fails
	}
	_ = e.compressor.Close()
	for block := range slices.Chunk(e.compressed.Bytes(), longestBlock) {
		out.WriteByte(byte(len(block)))
		out.Write(block)
	}
	out.WriteByte(0)
}

// index fills in each pixel's index, and returns a box, never empty, around those that changed.
func (e *Encoder) index(before, now *image.RGBA) image.Rectangle {
	if before == nil {
		for i := range e.indices {
			e.indices[i] = e.lookUp(binary.LittleEndian.Uint32(now.Pix[4*i:]))
		}
		return now.Rect
	}
	var changed image.Rectangle
	for y, width := 0, e.size.X; y < e.size.Y; y++ {
		from, to := e.indexRow(e.indices[y*width:][:width], before.Pix[4*y*width:][:4*width], now.Pix[4*y*width:][:4*width])
		changed = changed.Union(image.Rect(from, y, to, y+1))
	}
	if changed.Empty() {
		return image.Rect(0, 0, 1, 1)
	}
	return changed
}

// indexRow fills in the indices of a row, and returns the range of those that changed.
func (e *Encoder) indexRow(indices, before, now []uint8) (from, to int) {
	const block = 16 // pixels that are compared at once
	copy(indices, e.blank)
	for start := 0; start < len(indices); start += block {
		end := min(start+block, len(indices))
		if bytes.Equal(before[4*start:4*end], now[4*start:4*end]) {
			continue
		}
		for x := start; x < end; x++ {
			was, is := binary.LittleEndian.Uint32(before[4*x:]), binary.LittleEndian.Uint32(now[4*x:])
			if was == is {
				continue
			}
			if index := e.lookUp(is); index != e.lookUp(was) {
				if to == 0 {
					from = x
				}
				indices[x], to = index, x+1
			}
		}
	}
	return from, to
}

func (e *Encoder) lookUp(pixel uint32) uint8 {
	b := bin(pixel)
	if e.nearest[b] == unchanged {
		e.nearest[b] = uint8(e.palette.Index(middle(b)))
	}
	return e.nearest[b]
}
