package cli

import (
	"fmt"
	"os"

	"github.com/headway/headway/scenarios/recording"
)

// FileFlags are those of every command that reads recordings or OpenSCENARIO files.
type FileFlags struct {
	Columns recording.Columns `help:"A recording's columns, where their names do not say: time=t:ms,leader=v1:km/h,follower=v2,gap=d,pair=id." placeholder:"ROLE=NAME[:UNIT],..."`
}

// Recording reads a recording, and tells the user what was assumed or repaired.
func (f FileFlags) Recording(path string) (*recording.Recording, error) {
	rec, err := recording.Open(path, f.Columns)
	if err != nil {
		return nil, err
	}
	for _, note := range rec.Notes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", path, note)
	}
	return rec, nil
}
