package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/headway/headway/agent/train"
	"github.com/headway/headway/internal/spelling"
	"github.com/headway/headway/internal/table"
	"github.com/headway/headway/sim"
)

// A column is one learning curve: a column of the CSV file, and a scalar in TensorBoard.
type column struct {
	group, name string
	get         func(*train.Point) float64
	set         func(*train.Point, float64)
}

func field[T ~int | ~float64](group, name string, of func(*train.Point) *T) column {
	return column{
		group: group, name: name,
		get: func(p *train.Point) float64 { return float64(*of(p)) },
		set: func(p *train.Point, v float64) { *of(p) = T(v) },
	}
}

var columns = []column{
	field("progress", "updates", func(p *train.Point) *int { return &p.Updates }),
	field("progress", "env_steps", func(p *train.Point) *int { return &p.EnvSteps }),
	field("progress", "seconds", func(p *train.Point) *float64 { return &p.Seconds }),
	field("training", "critic_loss", func(p *train.Point) *float64 { return &p.CriticLoss }),
	field("training", "actor_loss", func(p *train.Point) *float64 { return &p.ActorLoss }),
	field("training", "training_reward", func(p *train.Point) *float64 { return &p.Reward }),
	field("training", "training_collisions", func(p *train.Point) *int { return &p.Terminals }),
	field("training", "at_bound", func(p *train.Point) *float64 { return &p.AtBound }),
	field("validation", "reward", func(p *train.Point) *float64 { return &p.Return }),
	field("validation", "collisions", func(p *train.Point) *int { return &p.Score.Collisions }),
	field("validation", "safety", func(p *train.Point) *sim.Measure { return &p.Score.Safety }),
	field("validation", "discomfort", func(p *train.Point) *sim.Measure { return &p.Score.Discomfort }),
	field("validation", "tracking", func(p *train.Point) *sim.Measure { return &p.Score.Tracking }),
}

// value returns NaN for the losses before the first update.
func (c column) value(p *train.Point) float64 {
	if p.Updates == 0 && (c.name == "critic_loss" || c.name == "actor_loss") {
		return math.NaN()
	}
	return c.get(p)
}

func writeCurve(dir string, curve []train.Point) error {
	var header []string
	for _, c := range columns {
		header = append(header, c.name)
	}
	rows := [][]string{header}
	for i := range curve {
		var row []string
		for _, c := range columns {
			row = append(row, table.NumberCell(c.value(&curve[i])))
		}
		rows = append(rows, row)
	}
	spare := filepath.Join(dir, spareCurveFile)
	if table.Write(filepath.Join(dir, curveFile), rows) != nil {
		return table.Write(spare, rows)
	}
	if err := os.Remove(spare); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove an outdated curve: %w", err)
	}
	return nil
}

// ReadCurve returns the learning curve of the run in dir, as far as it has come.
// Its points have only the figures that the file has columns for.
func ReadCurve(dir string) ([]train.Point, error) {
	f, err := os.Open(filepath.Join(dir, spareCurveFile))
	if errors.Is(err, fs.ErrNotExist) {
		f, err = os.Open(filepath.Join(dir, curveFile))
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	places := make([]int, len(columns)) // a spreadsheet's user may have moved them
	rows, err := table.NewReader(f.Name(), f, func(names []string) bool {
		for i, c := range columns {
			places[i] = slices.IndexFunc(names, func(name string) bool { return spelling.Letters(name) == spelling.Letters(c.name) })
		}
		return !slices.Contains(places, -1)
	})
	if err != nil {
		return nil, err
	}
	var curve []train.Point
	for rows.Next() {
		if updates, err := rows.Number(places[0]); err == nil && math.IsNaN(updates) {
			continue
		}
		var point train.Point
		for i, c := range columns {
			v, err := rows.Number(places[i])
			if err != nil {
				return nil, err
			}
			c.set(&point, v)
		}
		curve = append(curve, point)
	}
	return curve, rows.Err()
}
