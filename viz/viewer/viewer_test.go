package viewer_test

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/scenarios/judge"
	"github.com/headway/headway/sim"
	"github.com/headway/headway/sim/tracefile"
	"github.com/headway/headway/viz/scene"
	"github.com/headway/headway/viz/viewer"
)

var size = image.Pt(scene.Width, scene.Height)

// follower is a plain linear controller, which counts how many of its kind are open.
type follower struct{ open *int }

func (follower) Reset()         {}
func (f follower) Close() error { *f.open--; return nil }
func (follower) Accel(obs sim.Observation) (float64, error) {
	return 0.2*(obs.Gap-obs.GapToKeep) + 0.6*(obs.LeadSpeed-obs.Speed), nil
}

// A user sits at a viewer of five episodes of 10 s, with a cut-in at 4 s. The second
// is skipped and the fourth is damaged.
type user struct {
	*viewer.Viewer
	ego  viewer.Ego
	open int
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{}
	u.ego = viewer.Ego{Name: "follower", Config: sim.DefaultConfig(), SaveDir: t.TempDir(), Controller: func(sim.Config) (sim.Controller, error) {
		u.open++
		return follower{&u.open}, nil
	}}
	script := scenarios.Scenario{
		Duration: 10, Ego: scenarios.Ego{Speed: 20}, Lead: &scenarios.Car{Gap: 40, Speed: 20},
		Events: []scenarios.Event{{At: 4, CutIn: &scenarios.Car{Gap: 20, Speed: 20}}},
	}
	trace, err := sim.Run(u.ego.Config, script.Case().Traffic(), follower{}, 1)
	require.NoError(t, err)
	u.Viewer, err = viewer.New(viewer.Playlist{Len: 5, Scene: func(i int) (*scene.Scene, error) {
		if err := map[int]error{1: scenarios.ErrSkip, 3: errors.New("t.csv:7: damaged")}[i]; err != nil {
			return nil, err
		}
		return scene.New(fmt.Sprint("episode ", i), scene.Car{Trace: trace, Config: u.ego.Config}), nil
	}}, u.ego)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, u.Close())
		assert.Zero(t, u.open, "every controller is closed")
	})
	return u
}

func (u *user) press(keys ...viewer.Key) bool { return u.Update(viewer.Input{Pressed: keys}, size) }

// wait lets time pass at 20 frames a second, with some keys held.
func (u *user) wait(seconds float64, held ...viewer.Key) {
	for range int(seconds*20 + 0.5) {
		u.Update(viewer.Input{Elapsed: 0.05, Held: held}, size)
	}
}

func (u *user) mouse(x, y int, down bool) {
	u.Update(viewer.Input{Pointer: image.Pt(x, y), Button: down}, size)
}

func (u *user) time() float64 { return u.View().Time }

// saved presses S, and returns the trace that was saved and the scenario's path.
func (u *user) saved(t *testing.T, n int) (sim.Trace, string) {
	t.Helper()
	u.press('s')
	stem := filepath.Join(u.ego.SaveDir, fmt.Sprint("drive-", n))
	assert.Contains(t, u.View().Notice, stem+".yaml")
	file, err := os.Open(stem + ".csv")
	require.NoError(t, err)
	defer file.Close()
	trace, err := tracefile.Read(stem, file)
	require.NoError(t, err)
	return trace, stem + ".yaml"
}

func TestKeysMoveThroughTime(t *testing.T) {
	u := newUser(t)
	u.wait(1.25)
	assert.InDelta(t, 1.25, u.time(), 1e-9)
	u.press(' ')
	u.wait(1)
	assert.InDelta(t, 1.25, u.time(), 1e-9)
	u.press(viewer.Left)
	assert.Equal(t, 1.2, u.time())
	u.press(viewer.Right, viewer.Right, viewer.Right, viewer.Left)
	assert.Equal(t, "episode 0 (paused at 1.4 s) - Headway", u.Title())

	u.press('e', '+', '+', ' ')
	u.wait(1)
	assert.InDelta(t, 4+4, u.time(), 1e-9)
	u.press(viewer.Home, viewer.Left)
	assert.Zero(t, u.time())
	u.press(viewer.End, viewer.Right)
	assert.Equal(t, 10.0, u.time())

	u.press(' ', 'h')
	u.wait(1)
	assert.Zero(t, u.time(), "play starts again from the end, and waits for the help to close")
	assert.NotEmpty(t, u.View().Help)
	assert.True(t, u.press(viewer.Escape))
	assert.Empty(t, u.View().Help)
	assert.False(t, u.press('q'))
}

func TestEpisodesGoRoundAndPastFaults(t *testing.T) {
	u := newUser(t)
	u.wait(13)
	assert.Equal(t, "episode 2", u.Scene().Title)
	u.press('n')
	assert.Equal(t, "t.csv:7: damaged", u.View().Notice)
	u.press('n', 'n')
	assert.Equal(t, "episode 0", u.Scene().Title)
	u.press('p')
	assert.Equal(t, "episode 4", u.Scene().Title)
}

func TestMouseDragsTheTimelineAndClicksButtons(t *testing.T) {
	const y, left, right = 667, 140, 1256
	u := newUser(t)
	u.mouse(600, 200, true)
	u.mouse(600, y, true)
	assert.Zero(t, u.time(), "a drag must start on the timeline")
	u.mouse(0, 0, false)
	u.mouse((left+right)/2, y, true)
	assert.InDelta(t, 5, u.time(), 0.01)
	u.mouse(5000, 10, true)
	assert.Equal(t, 10.0, u.time())

	u.mouse(0, 0, false)
	u.mouse(70, y, true)
	u.mouse(70, y, true)
	assert.True(t, u.View().Paused)
	u.mouse(0, 0, false)
	u.mouse(106, y, true)
	assert.Equal(t, "episode 2", u.Scene().Title)
}

func TestADragEndsWithItsEpisode(t *testing.T) {
	const x, y = 698, 667
	u := newUser(t)
	u.press(' ')
	u.mouse(x, y, true)
	require.InDelta(t, 5, u.time(), 0.01)
	u.Press('n')
	u.mouse(x, y, true)
	assert.Equal(t, "episode 2", u.Scene().Title)
	assert.Zero(t, u.time())
}

func TestOnlyTheShieldSavesAFlooredCar(t *testing.T) {
	u := newUser(t)
	u.press('d', 'f')
	u.wait(10)
	u.wait(15, viewer.Down)
	trace, _ := u.saved(t, 1)
	last := trace[len(trace)-1]
	assert.GreaterOrEqual(t, float64(trace.Result().MinGap), 2.0)
	assert.Equal(t, 4.0, last.Request)
	assert.Zero(t, last.Lead.Speed)
	assert.Equal(t, -10.0, trace[110].Lead.Accel)

	u.press('x')
	u.wait(7)
	assert.Contains(t, u.View().Notice, "collision, with the shield off")
	trace, _ = u.saved(t, 2)
	assert.True(t, trace.Result().Collision)

	u.press(viewer.Escape)
	assert.Equal(t, "episode 0", u.Scene().Title)
}

func TestSavedDriveReplaysExactly(t *testing.T) {
	keys := []viewer.Key{viewer.Up, viewer.Up, viewer.Up, viewer.Down, 'b', 'c', 'o', 'z'}
	changes := 0
	for seed := range uint64(12) {
		u, dice := newUser(t), rand.New(rand.NewPCG(seed, 0))
		u.press('d')
		for range 15 {
			key := keys[dice.IntN(len(keys))]
			u.press(key)
			u.wait(3*dice.Float64(), key)
		}
		driven, path := u.saved(t, 1)

		set, err := scenarios.Open(path)
		require.NoError(t, err)
		c, err := set.Case(0)
		require.NoError(t, err)
		_, replayed, err := judge.Runner{Config: u.ego.Config, Controller: u.ego.Controller}.Drive(c)
		require.NoError(t, err)
		require.Equal(t, driven, replayed, "seed %d", seed)
		changes += driven[len(driven)-1].Lead.ID - 1
	}
	assert.Greater(t, changes, 12)
}

func TestNewLeadsAreAvoidable(t *testing.T) {
	for seed := range uint64(10) {
		u, dice := newUser(t), rand.New(rand.NewPCG(seed, 1))
		u.press('d', 'f')
		for range 8 {
			u.wait(4 * dice.Float64())
			u.press([]viewer.Key{'c', 'c', 'o'}[dice.IntN(3)])
		}
		u.wait(10)
		trace, _ := u.saved(t, 1)
		assert.False(t, trace.Result().Collision, "seed %d", seed)
	}
}

func TestHeldKeyActsOnceUnlessItSteps(t *testing.T) {
	u := newUser(t)
	u.press(' ')
	u.wait(0.4, ' ')
	u.Update(viewer.Input{Pressed: []viewer.Key{' '}, Held: []viewer.Key{' '}}, size) // the system repeats it
	assert.True(t, u.View().Paused)

	u.wait(0.4, viewer.Right)
	assert.Zero(t, u.time())
	u.wait(1, viewer.Right)
	assert.InDelta(t, 1.8, u.time(), 0.11)
}

func TestANewLeadMayBrakeAtOnceUpToThePromise(t *testing.T) {
	for seed := range uint64(8) {
		u, dice := newUser(t), rand.New(rand.NewPCG(seed, 2))
		u.press('d')
		u.wait(1 + 3*dice.Float64())
		u.press('f')
		u.Update(viewer.Input{Pressed: []viewer.Key{'c'}, Held: []viewer.Key{viewer.Down}}, size)
		u.wait(8, viewer.Down)
		trace, _ := u.saved(t, 1)
		assert.False(t, trace.Result().Collision, "seed %d", seed)

		first := slices.IndexFunc(trace, func(r sim.Row) bool { return r.Lead.ID != trace[0].Lead.ID })
		require.Positive(t, first)
		assert.False(t, trace[first].Guaranteed, "or this shows nothing")
		assert.Equal(t, -6.0, trace[first].Lead.Accel)
		for i := first + 1; i < len(trace); i++ {
			assert.True(t, trace[i].Lead.Accel >= -6 || trace[i-1].Guaranteed, "seed %d, at %g s", seed, trace[i].Time)
		}
	}
}
