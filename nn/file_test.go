package nn_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/nn"
)

func TestSavedModelGivesTheSameOutputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	model := nn.NewModel(rng, 3, smallImage, everyStage...)
	for _, net := range model.Networks() {
		net.Blend(nn.New(rng, net.Sizes()...), 0.3)
	}
	var file, again bytes.Buffer
	require.NoError(t, model.Save(&file))
	loaded, err := nn.LoadModel(bytes.NewReader(file.Bytes()), 2)
	require.NoError(t, err)
	x, g := gaussianMatrix(rng, 2, smallImage.Len()), gaussianMatrix(rng, 2, 2)
	assert.Equal(t, model.Forward(x, g), loaded.Forward(x, g))
	require.NoError(t, loaded.Save(&again))
	assert.Equal(t, file.String(), again.String())

	model.Networks()[0].Params()[0] = float32(math.NaN())
	file.Reset()
	require.Error(t, model.Save(&file))
	assert.Zero(t, file.Len())
}

// versionOne has every kind of stage, and must always load.
const versionOne = `{"format": "headway-model", "version": 1,
"input": {"height": 1, "width": 2, "channels": 1},
"stages": [
	{"conv": {"filters": 1, "size": 3, "stride": 2, "linear": true}}, {"join": {"len": 1}},
	{"parallel": [{"residual": [{"relu": {}}]}, {"chain": [{"norm": {}}, {"dense": [1]}]}]}],
"networks": [
	[{"weights": [[0, 0, 0, 9, 1, 2, 0, 0, 0]], "bias": [-8]}],
	[{"weights": [[2], [3]], "bias": [0, 1]}],
	[{"weights": [[1, 10]], "bias": [100]}]]}`

func TestVersionOneLoads(t *testing.T) {
	model, err := nn.LoadModel(strings.NewReader("\ufeff"+versionOne), 1)
	require.NoError(t, err)
	x, g := nn.NewMatrix(1, 2), nn.NewMatrix(1, 1)
	x.Row(0)[0], x.Row(0)[1], g.Row(0)[0] = 1, 2, 5
	// The Join gives (−3, 5), which the Norm turns into (−2, 4).
	assert.InDeltaSlice(t, []float32{-3, 10, 138}, model.Forward(x, g).Row(0), 1e-4)
}

func TestDamagedModelsAreRefused(t *testing.T) {
	for _, c := range []struct{ old, new, message string }{
		{`[100]}]]}`, `[10`, "cut short"},
		{`headway-model`, `headway-policy`, `its format is "headway-policy"`},
		{`"version": 1,`, `"version": 2, "new": 0,`, "has version 2, but this Headway reads version 1"},
		{`"relu"`, `"gelu"`, `unknown field "gelu"`},
		{`{"relu": {}}`, `{}`, "each stage must be one of"},
		{`{"relu": {}}`, `{"relu": {}, "norm": {}}`, "each stage must be one of"},
		{`{"relu": {}}`, strings.Repeat(`{"chain": [`, 200) + strings.Repeat(`]}`, 200), "nested over 100 deep"},
		{`{"relu": {}}`, `{"join": {"len": 1}}`, "a Residual's stages turn the shape"},
		{`{"relu": {}}`, `{"join": {"len": 2}}`, "the same positive length"},
		{`{"relu": {}}`, `{"parallel": []}`, "is empty"},
		{`{"relu": {}}`, `{"norm": {}}`, "the stages need 4 networks, but there are 3"},
		{`"size": 3`, `"size": 2`, "no convolution is"},
		{`"size": 3`, `"size": 5`, "network 1 has the sizes [9 1], but its stage needs [25 1]"},
		{`"dense": [1]`, `"dense": []`, "no dense layers"},
		{`"height": 1`, `"height": -1`, "is empty"},
		{`"height": 1`, `"height": 2147483647`, "needs over"},
		{`"bias": [0, 1]`, `"bias": [0]`, "network 2: layer 1: 1 biases"},
		{`-8`, `1e99`, "1e99"},
	} {
		_, err := nn.LoadModel(strings.NewReader(strings.Replace(versionOne, c.old, c.new, 1)), 1)
		assert.ErrorContains(t, err, c.message)
	}
}
