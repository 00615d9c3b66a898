package viewer

import (
	"errors"

	"github.com/headway/headway/scenarios"
	"github.com/headway/headway/viz/scene"
)

// A Playlist is a numbered series of episodes, each made when its turn comes.
type Playlist struct {
	Len int
	// Scene returns episode i, from 0. One whose error wraps [scenarios.ErrSkip] is passed over.
	Scene func(i int) (*scene.Scene, error)
}

// Seek returns the first episode that is not skipped, from i on in steps of 1 or
// −1, going round the end. It also returns that episode's number.
func (p Playlist) Seek(i, step int) (*scene.Scene, int, error) {
	for range p.Len {
		i = (i + p.Len) % p.Len
		if s, err := p.Scene(i); !errors.Is(err, scenarios.ErrSkip) {
			return s, i, err
		}
		i += step
	}
	return nil, 0, errors.New("there is no episode to show")
}
