package main

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // whatever a file's name says
	_ "image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/table"
)

// maxPixels keeps a damaged image's header from taking all the memory.
const maxPixels = 1 << 26

// cropSize is the side of the square that is kept of a picture, in distances
// between the eyes.
const cropSize = 5

// A layout names, for each coordinate, the columns of a list whose mean it is.
type layout struct {
	columns [coordinates][]string
	person  func(image string) string
}

var layouts = []layout{
	{ // CelebA's
		[...][]string{
			leftX: {"lefteye_x"}, leftY: {"lefteye_y"}, rightX: {"righteye_x"}, rightY: {"righteye_y"}, noseX: {"nose_x"}, noseY: {"nose_y"},
		},
		func(image string) string { return image },
	},
	{ // The x and y of 68 points, in columns 0 to 135. Points 36 to 41 and 42 to 47 ring the eyes, and 30 is the nose's tip.
		[...][]string{
			leftX: ring(72), leftY: ring(73), rightX: ring(84), rightY: ring(85), noseX: {"60"}, noseY: {"61"},
		},
		func(image string) string { return frameNumber.ReplaceAllString(image, "") },
	},
}

var frameNumber = regexp.MustCompile(`_\d+\.\w+$`)

func ring(first int) (columns []string) {
	for i := range 6 {
		columns = append(columns, strconv.Itoa(first+2*i))
	}
	return columns
}

// find returns where a header has the layout's columns, if it has them all.
func (l layout) find(header []string) (at [coordinates][]int, ok bool) {
	for j, names := range l.columns {
		for _, want := range names {
			i := slices.IndexFunc(header, func(cell string) bool { return spelling.Letters(cell) == spelling.Letters(want) })
			if i < 0 {
				return at, false
			}
			at[j] = append(at[j], i)
		}
	}
	return at, true
}

// An entry is a row of a landmark list. Its marks are in pixels.
type entry struct {
	image, person string
	line          int
	marks         [coordinates]float64
}

// readFaces reads the first images of a list, up to limit.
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
	var list layout
	var columns [coordinates][]int
	rows, err := table.NewReader(name, source, func(header []string) (found bool) {
		for _, list = range layouts {
			if columns, found = list.find(header); found {
				break
			}
		}
		return found
	})
	if _, ok := errors.AsType[*table.HeaderError](err); ok {
		return nil, fmt.Errorf("%w; a landmark list has lefteye_x, lefteye_y, righteye_x, righteye_y, nose_x and nose_y, or 0 to 135", err)
	} else if err != nil {
		return nil, err
	}
	// CelebA's text files leave the images' column out of the header.
	nameColumn := slices.IndexFunc(rows.Header, func(cell string) bool {
		cell = strings.ToLower(cell)
		return strings.HasPrefix(cell, "image") || strings.HasPrefix(cell, "file")
	})
	if nameColumn < 0 && (slices.Contains(slices.Concat(columns[:]...), 0) || rows.Header[0] == "0") {
		rows.Prepend("image")
		columns, _ = list.find(rows.Header)
	}

	var entries []entry
	for len(entries) < limit && rows.Next() {
		e := entry{image: rows.Cell(max(0, nameColumn)), line: rows.Line()}
		e.person = list.person(e.image)
		for j := range columns {
			for _, column := range columns[j] {
				value, err := rows.Number(column)
				if err != nil {
					return nil, err
				}
				if math.IsNaN(value) {
					return nil, rows.Errorf("%s has no value", rows.Header[column])
				}
				e.marks[j] += value
			}
			e.marks[j] /= float64(len(columns[j]))
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 && rows.Err() == nil {
		return nil, rows.Errorf("the list names no image")
	}
	return entries, rows.Err()
}

// load keeps a square around the landmarks, with its contrast evened out.
func (e entry) load(dir string) (face, error) {
	picture, err := decode(filepath.Join(dir, e.image))
	if err != nil {
		return face{}, err
	}
	bounds := picture.Bounds()
	for j, pixel := range e.marks {
		if extent := []int{bounds.Dx(), bounds.Dy()}[j/noseY]; pixel < 0 || pixel > float64(extent) {
			return face{}, fmt.Errorf("%s is %v, outside %s, which is %d×%d; is the list for other images, aligned or not?",
				layouts[0].columns[j][0], pixel, e.image, bounds.Dx(), bounds.Dy())
		}
	}
	m := e.marks
	left, right, nose := r2.Vec{X: m[leftX], Y: m[leftY]}, r2.Vec{X: m[rightX], Y: m[rightY]}, r2.Vec{X: m[noseX], Y: m[noseY]}
	eyes := r2.Scale(0.5, r2.Add(left, right))
	// In profile the eyes are close, and the nose gives the size.
	half := cropSize / 2.0 * max(1, r2.Norm(r2.Sub(left, right)), 1.5*r2.Norm(r2.Sub(nose, eyes)))
	centre := r2.Scale(0.5, r2.Add(eyes, nose))

	f, small := newFace(keptSide), image.NewGray(image.Rect(0, 0, keptSide, keptSide))
	f.person = e.person
	for j := range noseY {
		f.marks[j], f.marks[noseY+j] = (m[j]-centre.X)/half, (m[noseY+j]-centre.Y)/half
	}
	// A landmark names the middle of a pixel. Beyond the picture, the square is black.
	scale := keptSide / 2 / half
	draw.BiLinear.Transform(small, f64.Aff3{scale, 0, (half - centre.X - 0.5) * scale, 0, scale, (half - centre.Y - 0.5) * scale},
		picture, bounds, draw.Src, nil)
	greys := make([]float64, len(small.Pix))
	for i, grey := range small.Pix {
		greys[i] = float64(grey)
	}
	mean, deviation := stat.MeanStdDev(greys, nil)
	for i, grey := range greys {
		f.pixels[i] = float32((grey - mean) / (2*deviation + 1))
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
