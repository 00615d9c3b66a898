package main

import (
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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
			nearest, err := region.project(y)
			require.NoError(t, err)
			require.False(t, region.violatedBy(nearest), c.name)
		}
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
	picture.Pix[picture.PixOffset(49, 102)] = 255 // the nose: the middle of small pixel (16, 20)
	file, err := os.Create(filepath.Join(dir, "a.png"))
	require.NoError(t, err)
	require.NoError(t, png.Encode(file, picture))
	require.NoError(t, file.Close())
	e := &experiment{Images: dir, Landmarks: filepath.Join(dir, "list.txt"), Faces: 100, Epochs: 1}
	write := func(last string) {
		rows := strings.Repeat("a.png 30 60 70 60 49 102 0 0 0 0\n", 5) + last + " 0 0 0 0\n"
		require.NoError(t, os.WriteFile(e.Landmarks, fmt.Append(nil, "6\n", header, rows), 0o666))
	}

	write("a.png 70 60 30 60 49 102")
	faces, err := e.faces()
	require.NoError(t, err)
	const nose = 20*side + 16
	assert.Greater(t, faces[0].pixels[nose], faces[0].pixels[nose+1])
	assert.InDeltaSlice(t, []float64{pixelCentre(nose).X, pixelCentre(nose).Y}, faces[0].marks[noseX:noseY+1], 1e-12)
	got, err := e.Run()
	require.NoError(t, err)
	assert.Equal(t, []string{"Your faces: 4 to train on and 1 to test, at 32×32.", "Left out 1 whose eyes are not in order and above the nose."}, got.Lines()[:2])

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
