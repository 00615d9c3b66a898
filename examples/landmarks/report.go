package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
)

type report struct {
	Violations  int      `json:"violations"` // ConstraintNet's, under all four constraints
	Synthetic   bool     `json:"synthetic"`
	People      int      `json:"people"`
	TrainFaces  int      `json:"train_faces"`
	TestFaces   int      `json:"test_faces"`
	Skipped     int      `json:"skipped"` // faces that break the relations themselves
	Constraints []result `json:"constraints"`

	test []face
}

type result struct {
	Name           string `json:"name"`
	ConstraintNet  score  `json:"constraintnet"`
	Projection     score  `json:"projection"`      // trained through
	ProjectedPlain score  `json:"projected_plain"` // projected only after training
	Plain          score  `json:"plain"`

	regions []region // redraws of them for each test face
}

// A score is in pixels of a view, and for one coordinate.
type score struct {
	MSE float64 `json:"mse"`
	// Movement is the standard deviation of a face's answer over its regions,
	// as a root mean square over faces.
	Movement   float64 `json:"movement"`
	Violations int     `json:"violations"` // answers outside their region

	answers [][]float64
}

func (r result) score(test []face, answers [][]float64) score {
	s, terms := score{answers: answers}, float64(coordinates*len(test))
	for i, f := range test {
		for j, want := range f.marks {
			var errors [redraws]float64
			for k := range errors {
				errors[k] = (answers[i*redraws+k][j] - want) * viewSide / 2
				s.MSE += errors[k] * errors[k] / redraws / terms
			}
			s.Movement += stat.Variance(errors[:], nil) / terms
		}
	}
	s.Movement = math.Sqrt(s.Movement)
	for k, region := range r.regions {
		if region.violatedBy(answers[k]) {
			s.Violations++
		}
	}
	return s
}

func (r *report) Lines() []string {
	source := fmt.Sprintf("Your faces, of %d people", r.People)
	if r.Synthetic {
		source = "Synthetic faces, not photographs"
	}
	lines := []string{fmt.Sprintf("%s: %d to train on and %d to test, at %d×%d.", source, r.TrainFaces, r.TestFaces, viewSide, viewSide)}
	if r.Skipped > 0 {
		lines = append(lines, fmt.Sprintf("Left out %d whose eyes are not in order and above the nose.", r.Skipped))
	}
	lines = append(lines, fmt.Sprintf("Each test face gets %d constraints. Movement is how far its answer varies with them.\n", redraws),
		"constraint\tnetwork\tMSE, pixels²\tmovement, pixels\tviolations")
	for _, c := range r.Constraints {
		add := func(constraint, network string, s score) {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%.3f\t%.3f\t%d", constraint, network, s.MSE, s.Movement, s.Violations))
		}
		add(c.Name, "ConstraintNet", c.ConstraintNet)
		add("", "projection, trained through", c.Projection)
		add("", "plain, then projected", c.ProjectedPlain)
		add("", "plain", c.Plain)
	}
	return lines
}
