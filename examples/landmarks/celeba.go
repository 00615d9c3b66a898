package main

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // CelebA's formats
	_ "image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/internal/table"
)

// maxPixels keeps a damaged image's header from taking all the memory.
const maxPixels = 1 << 26

var columnNames = [coordinates]string{
	leftX: "lefteye_x", leftY: "lefteye_y", rightX: "righteye_x", rightY: "righteye_y", noseX: "nose_x", noseY: "nose_y",
}

// An entry is a row of a landmark list. Its marks are in pixels.
type entry struct {
	image string
	line  int
	marks [coordinates]float64
}

// readFaces reads the first images of a list in CelebA's layout, up to limit.
func readFaces(dir, list string, limit int) ([]face, error) {
	file, err := os.Open(list)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	entries, err := readList(list, file, limit)
	if err != nil {
		return nil, err
	}
	return demo.Each(len(entries), func(i int) (face, error) {
		f, err := entries[i].load(dir)
		if err != nil {
			return f, fmt.Errorf("%s:%d: %w", list, entries[i].line, err)
		}
		return f, nil
	})
}

func readList(name string, source io.Reader, limit int) ([]entry, error) {
	var columns [coordinates]int
	rows, err := table.NewReader(name, source, func(header []string) bool {
		for j, want := range columnNames {
			columns[j] = slices.IndexFunc(header, func(cell string) bool {
				return strings.EqualFold(strings.ReplaceAll(cell, " ", "_"), want)
			})
		}
		return slices.Min(columns[:]) >= 0
	})
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, fmt.Errorf("%w; a landmark list has lefteye_x, lefteye_y, righteye_x, righteye_y, nose_x and nose_y", err)
	} else if err != nil {
		return nil, err
	}
	// CelebA's text files leave the images' column out of the header.
	nameColumn := slices.IndexFunc(rows.Header, func(cell string) bool {
		cell = strings.ToLower(cell)
		return strings.HasPrefix(cell, "image") || strings.HasPrefix(cell, "file")
	})
	if nameColumn < 0 && slices.Contains(columns[:], 0) {
		rows.Prepend("image")
		for j := range columns {
			columns[j]++
		}
	}

	var entries []entry
	for len(entries) < limit && rows.Next() {
		e := entry{image: rows.Cell(max(0, nameColumn)), line: rows.Line()}
		for j, column := range columns {
			if e.marks[j], err = rows.Number(column); err != nil {
				return nil, err
			}
			if math.IsNaN(e.marks[j]) {
				return nil, rows.Errorf("%s has no value", columnNames[j])
			}
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 && rows.Err() == nil {
		return nil, rows.Errorf("the list names no image")
	}
	return entries, rows.Err()
}

// load shrinks the whole image to the networks' size, and its marks with it.
func (e entry) load(dir string) (face, error) {
	picture, err := decode(filepath.Join(dir, e.image))
	if err != nil {
		return face{}, err
	}
	bounds, small := picture.Bounds(), image.NewGray(image.Rect(0, 0, side, side))
	draw.BiLinear.Scale(small, small.Rect, picture, bounds, draw.Src, nil)
	f := face{pixels: make([]float32, side*side)}
	for i, grey := range small.Pix {
		f.pixels[i] = float32(grey)/127.5 - 1
	}
	for j, pixel := range e.marks {
		extent := float64(bounds.Dx())
		if j >= noseY {
			extent = float64(bounds.Dy())
		}
		if pixel < 0 || pixel > extent {
			return f, fmt.Errorf("%s is %v, outside %s, which is %d×%d; is the list for other images, aligned or not?",
				columnNames[j], pixel, e.image, bounds.Dx(), bounds.Dy())
		}
		f.marks[j] = (2*pixel+1)/extent - 1
	}
	return f, nil
}

func decode(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a JPEG or PNG image: %w", path, err)
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, fmt.Errorf("%s is %d×%d; the limit is %d pixels", path, size.Width, size.Height, maxPixels)
	}
	picture, _, err := image.Decode(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}
