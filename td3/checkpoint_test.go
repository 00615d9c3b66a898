package td3

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestResumeIsExact(t *testing.T) {
	want := finish(t, newWalker(t, small()), math.MaxInt)
	c, trainer := small(), newWalker(t, small())
	for stride := 1; !trainer.Done(); stride++ {
		checkpoint := save(t, trainer)
		c.Threads = 1 + stride%2
		trainer = newWalker(t, c)
		require.True(t, load(t, trainer, checkpoint))
		run(t, trainer, stride)
	}
	assert.True(t, bytes.Equal(want, save(t, trainer)))
}

// countdown is a context that ends after it has been asked a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestInterruptionLosesNothing(t *testing.T) {
	want := finish(t, newWalker(t, small()), math.MaxInt)
	for _, after := range []int{0, 3, 40} { // before, in and after the warm-up
		trainer, resumed := newWalker(t, small()), newWalker(t, small())
		_, err := trainer.Run(&countdown{t.Context(), after}, math.MaxInt)
		require.ErrorIs(t, err, context.Canceled)
		require.False(t, trainer.Done())
		require.True(t, load(t, resumed, save(t, trainer)))
		assert.True(t, bytes.Equal(want, finish(t, resumed, math.MaxInt)))
	}
}

func TestLoadRefusesWhatItCannotContinue(t *testing.T) {
	trainer := newWalker(t, small())
	run(t, trainer, 50)
	good := save(t, trainer)
	load := func(data []byte) error {
		_, err := newWalker(t, small()).Load(bytes.NewReader(data))
		return err
	}

	for at := 0; at < len(good); at += 499 {
		assert.ErrorContains(t, load(good[:at]), "damaged")
		flipped := slices.Clone(good)
		flipped[at] ^= 4
		assert.ErrorContains(t, load(flipped), "damaged")
	}

	other := small()
	other.Discount = 0.9
	_, err := newWalker(t, other).Load(bytes.NewReader(good))
	assert.ErrorContains(t, err, "other settings")

	broken := errors.New("bad disk")
	_, err = newWalker(t, small()).Load(iotest.ErrReader(broken))
	assert.ErrorIs(t, err, broken)
}

func TestAChangedEnvironmentGoesOnWithTheActorAndTheCounts(t *testing.T) {
	trainer := newWalker(t, small())
	before := run(t, trainer, 50)
	changed := func() *Trainer {
		trainer, err := New(walks(0.2, new(int)), small())
		require.NoError(t, err)
		return trainer
	}
	resumed := changed()
	require.False(t, load(t, resumed, save(t, trainer)))

	after := run(t, resumed, 100)
	assert.Equal(t, 150, after.Updates)
	assert.Equal(t, before.EnvSteps+30+3*100, after.EnvSteps, "the buffer refills")
	assert.Equal(t, trainer.Actor().Params(), resumed.Actor().Params(), "new critics must not move the actor")

	again := changed()
	require.True(t, load(t, again, save(t, resumed)))
	assert.True(t, bytes.Equal(finish(t, resumed, 7), finish(t, again, 1000)))
	assert.NotEqual(t, trainer.Actor().Params(), resumed.Actor().Params())
}

func TestASettingThatACheckpointLacksVoidsNothing(t *testing.T) {
	trainer := newWalker(t, small())
	c, err := readCheckpoint(bytes.NewReader(save(t, trainer)))
	require.NoError(t, err)
	c.Config = []byte(`{"batch": 12, "retired": 3}`)
	assert.True(t, trainer.agrees(c))
	c.Config = []byte(`{"batch": 13}`)
	assert.False(t, trainer.agrees(c))
}

// full is a disk with room for some bytes.
type full int

var errFull = errors.New("no space left")

func (f *full) Write(p []byte) (int, error) {
	if *f -= full(len(p)); *f < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestSaveReportsAFullDisk(t *testing.T) {
	trainer := newWalker(t, small())
	for _, room := range []full{0, 100, full(len(save(t, trainer)) - 1)} {
		assert.ErrorIs(t, trainer.Save(&room), errFull)
	}
}
