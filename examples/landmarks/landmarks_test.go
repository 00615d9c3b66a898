package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
)

func TestRegionsHoldTheirFacesAndTheirGuards(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		f := drawFace(rng)
		require.True(t, f.upright())
		for _, c := range classes {
			region := c.draw(rng, f)
			require.False(t, region.violatedBy(f.marks[:]), c.name)

			y, z := make([]float64, coordinates), make([]float64, c.guard.Dims().In)
			for j := range z {
				z[j] = 20 * rng.NormFloat64()
			}
			require.NoError(t, c.guard.Forward(y, z, region.s))
			require.False(t, region.violatedBy(y), c.name)

			y[rng.IntN(coordinates)] += 5
			require.True(t, region.violatedBy(y), c.name)
		}
	}
}

func TestProjectionIsNearestAndHasItsGradient(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	gaussian := func(n int, size float64) []float64 {
		v := make([]float64, n)
		for j := range v {
			v[j] = size * rng.NormFloat64()
		}
		return v
	}
	f := drawFace(rng)
	for _, c := range classes {
		projection, err := c.projection(c.draw(rng, f))
		require.NoError(t, err)
		for range 200 {
			region := c.draw(rng, f)
			s := slices.Concat(c.sides(region)...)
			project := func(z []float64) []float64 {
				y := make([]float64, coordinates)
				require.NoError(t, projection.Forward(y, z, s))
				return y
			}
			z, dy, dz, other := gaussian(coordinates, 0.4), gaussian(coordinates, 1), gaussian(coordinates, 1), gaussian(coordinates, 1)
			y := project(z)
			require.False(t, region.violatedBy(y), c.name)
			for range 20 {
				require.NoError(t, c.guard.Forward(other, gaussian(c.guard.Dims().In, 5), region.s))
				// The region is convex, so all of it lies at an obtuse angle from z.
				require.Less(t, floats.Dot(z, other)-floats.Dot(z, y)-floats.Dot(y, other)+floats.Dot(y, y), 1e-9, c.name)
			}
			projection.Backward(dz, dy, z, s)
			want := fd.Gradient(nil, func(z []float64) float64 { return floats.Dot(dy, project(z)) }, z, nil)
			require.InDeltaSlice(t, want, dz, 1e-5, c.name)
		}
	}
}

// brightest returns the centre of what is brighter than the picture's first pixel.
func brightest(f face) []float64 {
	var x, y, sum float64
	for i, v := range f.pixels {
		weight := float64(v - f.pixels[0])
		x, y, sum = x+weight*f.coordinate(i%f.side), y+weight*f.coordinate(i/f.side), sum+weight
	}
	return []float64{x / sum, y / sum}
}

func TestViewsMoveTheMarksWithThePicture(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 0))
	f := newFace(keptSide)
	f.marks = [...]float64{leftX: -0.2, leftY: -0.1, rightX: 0.25, rightY: -0.15, noseX: 0.1, noseY: 0.2}
	f.paint(r2.Vec{X: 0.1, Y: 0.2}, 0.1, 0.1, 0, 1)
	for range 20 {
		v := f.view(rng)
		assert.True(t, v.upright())
		assert.InDeltaSlice(t, v.marks[noseX:noseY+1], brightest(v), 0.005)
	}
}

func TestFiveSeedsTestEachPersonOnce(t *testing.T) {
	var faces []face
	for i := range 39 {
		faces = append(faces, face{person: fmt.Sprint(i % 13)})
	}
	var tested []face
	for seed := range uint64(folds) {
		train, test, people := split(faces, 1+seed)
		assert.Equal(t, 13, people)
		for _, f := range test {
			assert.NotContains(t, train, f)
		}
		tested = append(tested, test...)
	}
	assert.ElementsMatch(t, faces, tested)
}

func TestScore(t *testing.T) {
	var answers [][]float64
	for k := range redraws { // each coordinate is off by 1 or 3 pixels
		answers = append(answers, slices.Repeat([]float64{float64(1+2*(k%2)) * 2 / viewSide}, coordinates))
	}
	s := result{}.score(make([]face, 1), answers)
	assert.InDelta(t, 5, s.MSE, 1e-12)
	assert.InDelta(t, math.Sqrt(redraws/(redraws-1.0)), s.Movement, 1e-12)
}

func TestReadSixtyEightPoints(t *testing.T) {
	var cells []string
	for i := range 136 {
		cells = append(cells, fmt.Sprint(i))
	}
	row := strings.Join(cells, ",") + "\n"
	for _, corner := range []string{",", "file,", ""} {
		entries, err := readList("list", strings.NewReader(corner+row+"First_Last_2_41.jpg,"+row), 10)
		require.NoError(t, err, corner)
		want := [...]float64{leftX: 77, leftY: 78, rightX: 89, rightY: 90, noseX: 60, noseY: 61}
		assert.Equal(t, []entry{{"First_Last_2_41.jpg", "First_Last_2", 2, want}}, entries)
	}
}

const header = "lefteye_x lefteye_y righteye_x righteye_y nose_x nose_y leftmouth_x leftmouth_y rightmouth_x rightmouth_y\n"

func TestReadList(t *testing.T) {
	want := [...]float64{leftX: 11, leftY: 12, rightX: 21, rightY: 13, noseX: 16, noseY: 20}
	for _, text := range []string{
		"1\n" + header + "a.jpg 11  12  21  13   16  20  1 2 3 4 \r\n",
		"image_id," + strings.ReplaceAll(header, " ", ",") + "a.jpg,11,12,21,13,16,20,1,2,3,4\n",
		"\ufeffNose X;Nose_Y;File;lefteye_x;lefteye_y;righteye_x;righteye_y\n\n16;20,0;a.jpg;11;12;21;13",
	} {
		entries, err := readList("list", strings.NewReader(text), 10)
		require.NoError(t, err, text)
		require.Len(t, entries, 1)
		assert.Equal(t, "a.jpg", entries[0].image)
		assert.Equal(t, want, entries[0].marks)
	}
	for text, message := range map[string]string{
		header:                                   "list:1: the list names no image",
		"a b\n1 2\n":                             "a landmark list has lefteye_x",
		header + "a.jpg 1 2 3 4 5 6 7 8 9\n":     "list:2: the row has 10 cells",
		header + "a.jpg 1 2 3 x 5 6 7 8 9 0\n":   `list:2: righteye_y is "x"`,
		header + "a.jpg 1 2 3 4 NaN 6 7 8 9 0\n": "list:2: nose_x has no value",
	} {
		_, err := readList("list", strings.NewReader(text), 10)
		assert.ErrorContains(t, err, message)
	}
}

func TestOwnImages(t *testing.T) {
	dir := t.TempDir()
	picture := image.NewGray(image.Rect(0, 0, 96, 160))
	draw.Draw(picture, image.Rect(44, 97, 55, 108), image.White, image.Point{}, draw.Src) // around the nose
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	var rows string
	for _, name := range []string{"a.png", "c.png", "d.png", "e.png", "f.jpg"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o666))
		rows += name + " 30 60 70 60 49 102 0 0 0 0\n"
	}
	e := &experiment{Images: dir, Landmarks: filepath.Join(dir, "list.txt"), Faces: 100, Epochs: 1}
	write := func(last string) {
		require.NoError(t, os.WriteFile(e.Landmarks, fmt.Append(nil, "6\n", header, rows, last, " 0 0 0 0\n"), 0o666))
	}

	write("a.png 70 60 30 60 49 102")
	faces, err := e.faces()
	require.NoError(t, err)
	assert.InDeltaSlice(t, faces[0].marks[noseX:noseY+1], brightest(faces[0]), 0.001)
	got, err := e.Run()
	require.NoError(t, err)
	assert.Equal(t, []string{"Your faces, of 5 people: 4 to train on and 1 to test, at 32×32.", "Left out 1 whose eyes are not in order and above the nose."}, got.Lines()[:2])

	for last, message := range map[string]string{
		"b.png 30 60 70 60 49 102":    "list.txt:8: open ",
		"list.txt 30 60 70 60 49 102": "not a JPEG or PNG image",
		"a.png 30 60 170 60 49 102":   "list.txt:8: righteye_x is 170, outside a.png",
	} {
		write(last)
		_, err := e.Run()
		assert.ErrorContains(t, err, message)
	}
}
