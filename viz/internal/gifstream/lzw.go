package gifstream

import (
	"encoding/binary"
	"math/bits"
)

// GIF's codes for indices of 8 bits. Those past endCode stand for longer strings.
const (
	indexBits = 8
	clearCode = 1 << indexBits
	endCode   = clearCode + 1
	lastCode  = 1<<12 - 1
)

// A compressor writes the bytes that compress/lzw would. Most of a frame is unchanged, and
// where that takes a look-up for each pixel, this takes one for each run.
type compressor struct {
	// A string's key is its prefix's code and its last index. An entry of codes counts
	// only if keys agrees, so a new dictionary need not clear it.
	codes [(lastCode + 1) << indexBits]uint16
	keys  [lastCode + 1]uint32
	last  uint16   // the highest code in use
	runs  []uint16 // the codes of 1, 2, 3... unchanged pixels

	out     []byte
	pending uint32 // bits that do not yet fill a byte
	count   int    // of those
}

// compress returns the codes of one or more indices, until the next call.
func (c *compressor) compress(indices []uint8) []byte {
	c.out, c.pending, c.count, c.last = c.out[:0], 0, 0, endCode
	c.clear()
	for len(indices) > 0 {
		code, length := c.longest(indices)
		c.write(code)
		indices = indices[length:]
		if c.last++; c.last == lastCode {
			c.clear()
		} else if len(indices) > 0 {
			c.add(code, indices[0])
		}
	}
	c.write(endCode)
	if c.count > 0 {
		return append(c.out, byte(c.pending))
	}
	return c.out
}

func (c *compressor) clear() {
	c.write(clearCode)
	c.last, c.runs = endCode, append(c.runs[:0], unchanged)
}

// longest returns the longest string in the dictionary with which the indices start.
func (c *compressor) longest(indices []uint8) (code uint16, length int) {
	if code, length = uint16(indices[0]), 1; code == unchanged {
		length = leadingUnchanged(indices[:min(len(indices), len(c.runs))])
		code = c.runs[length-1]
	}
	for ; length < len(indices); length++ {
		key := uint32(code)<<indexBits | uint32(indices[length])
		longer := c.codes[key]
		if longer <= endCode || longer > c.last || c.keys[longer] != key {
			break
		}
		code = longer
	}
	return code, length
}

// add gives the last code to a string.
func (c *compressor) add(prefix uint16, index uint8) {
	key := uint32(prefix)<<indexBits | uint32(index)
	c.codes[key], c.keys[c.last] = c.last, key
	if index == unchanged && prefix == c.runs[len(c.runs)-1] {
		c.runs = append(c.runs, c.last)
	}
}

// write appends a code, in as many bits as the highest one needs.
func (c *compressor) write(code uint16) {
	c.pending |= uint32(code) << c.count
	for c.count += bits.Len16(c.last); c.count >= 8; c.count -= 8 {
		c.out, c.pending = append(c.out, byte(c.pending)), c.pending>>8
	}
}

func leadingUnchanged(indices []uint8) (n int) {
	const eightUnchanged = unchanged * 0x0101010101010101
	for n+8 <= len(indices) && binary.LittleEndian.Uint64(indices[n:]) == eightUnchanged {
		n += 8
	}
	for n < len(indices) && indices[n] == unchanged {
		n++
	}
	return n
}
