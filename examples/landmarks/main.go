// Landmarks is ConstraintNet's experiment: a small residual network finds the
// nose and the eyes, inside constraints that differ for every picture.
package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/headway/headway/examples/internal/demo"
)

const (
	folds   = 5 // one person in so many is kept for testing
	redraws = 8 // constraints for each test face
)

func main() {
	demo.Main("landmarks", "Find the nose and eyes under ConstraintNet's four constraints. "+
		"The faces are synthetic, unless you give your own.", &experiment{})
}

type experiment struct {
	demo.Flags
	Images    string `and:"own" type:"existingdir" placeholder:"DIR" help:"A folder of JPEG or PNG faces."`
	Landmarks string `and:"own" type:"existingfile" placeholder:"FILE" help:"Their landmarks, in CelebA's layout or as 68 points."`
	Faces     int    `default:"10000" help:"The most faces to use. Those of a fifth of the people are for testing."`
	Epochs    int    `default:"10" help:"Passes over the training faces."`
}

// Validate is called by the flags' parser.
func (e *experiment) Validate() error {
	if e.Faces < folds || e.Faces > 1_000_000 || e.Epochs < 1 {
		return fmt.Errorf("--faces must be from %d to 1000000, and --epochs at least 1", folds)
	}
	return nil
}

func (e *experiment) Run() (demo.Report, error) {
	faces, err := e.faces()
	if err != nil {
		return nil, err
	}
	read := len(faces)
	faces = slices.DeleteFunc(faces, func(f face) bool { return !f.upright() })
	train, test, people := split(faces, e.Seed)
	if people < folds {
		return nil, fmt.Errorf("%d of %d faces have the left eye left of the right, and both above the nose; they show %d people, and must show at least %d",
			len(faces), read, people, folds)
	}
	r := &report{Synthetic: e.Images == "", People: people, TrainFaces: len(train), TestFaces: len(test), Skipped: read - len(faces)}
	rng := e.Rand(1)
	for _, f := range test {
		r.test = append(r.test, f.view(rng))
	}

	// Every learner sees the same views and constraints, and is tested on the same.
	var learners []learner
	for _, c := range classes {
		var regions []region
		for k := range redraws * len(test) {
			regions = append(regions, c.draw(rng, r.test[k/redraws]))
		}
		projection, err := c.projection(regions[0])
		if err != nil {
			return nil, err
		}
		r.Constraints = append(r.Constraints, result{Name: c.name, regions: regions})
		learners = append(learners,
			learner{c, regions, c.guard, func(r region) []float64 { return r.s }},
			learner{c, regions, projection, func(r region) []float64 { return slices.Concat(c.sides(r)...) }})
	}
	learners = append(learners, learner{classes[0], learners[0].regions, nil, func(region) []float64 { return nil }})
	answers, err := demo.Each(len(learners), func(i int) ([][]float64, error) {
		return learners[i].learn(e.Rand(2), e.Rand(3), train, r.test, e.Epochs)
	})
	if err != nil {
		return nil, err
	}
	plain := answers[len(answers)-1]
	for i := range r.Constraints {
		projected, err := learners[2*i+1].apply(plain)
		if err != nil {
			return nil, err
		}
		c := &r.Constraints[i]
		c.ConstraintNet, c.Projection = c.score(r.test, answers[2*i]), c.score(r.test, answers[2*i+1])
		c.ProjectedPlain, c.Plain = c.score(r.test, projected), c.score(r.test, plain)
		r.Violations += c.ConstraintNet.Violations
	}
	return r, nil
}

func (e *experiment) faces() ([]face, error) {
	if e.Images != "" {
		return readFaces(e.Images, e.Landmarks, e.Faces)
	}
	rng, faces := e.Rand(0), make([]face, e.Faces)
	for i := range faces {
		faces[i] = drawFace(rng)
		faces[i].person = strconv.Itoa(i)
	}
	return faces, nil
}

// split keeps a fifth of the people for testing, in the order of their first
// faces: the last fifth for seed 1, the first for seed 2, and so on.
func split(faces []face, seed uint64) (train, test []face, people int) {
	order := map[string]int{}
	for _, f := range faces {
		if _, seen := order[f.person]; !seen {
			order[f.person] = len(order)
		}
	}
	for _, f := range faces {
		if order[f.person]*folds/len(order) == int(seed%folds+folds-2)%folds {
			test = append(test, f)
		} else {
			train = append(train, f)
		}
	}
	return train, test, len(order)
}
