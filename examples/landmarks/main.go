// Landmarks is ConstraintNet's experiment: a small convolutional network finds
// the nose and the eyes, inside constraints that differ for every picture.
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/headway/headway/examples/internal/demo"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/nn/guard"
	"github.com/headway/headway/nn/supervised"
)

const (
	batch     = 16
	rate      = 2e-3
	testShare = 5 // one face in so many is kept for testing
)

func main() {
	demo.Main("landmarks", "Find the nose and eyes under ConstraintNet's four constraints. "+
		"The faces are synthetic, unless you give your own.", &experiment{})
}

type experiment struct {
	demo.Flags
	Images    string `and:"own" type:"existingdir" placeholder:"DIR" help:"A folder of JPEG or PNG faces."`
	Landmarks string `and:"own" type:"existingfile" placeholder:"FILE" help:"Their landmarks, in the layout of CelebA's list_landmarks files."`
	Faces     int    `default:"10000" help:"The most faces to use; a fifth are for testing."`
	Epochs    int    `default:"10" help:"Passes over the training faces."`
}

// Validate is called by the flags' parser.
func (e *experiment) Validate() error {
	if e.Faces < testShare || e.Faces > 1_000_000 || e.Epochs < 1 {
		return fmt.Errorf("--faces must be from %d to 1000000, and --epochs at least 1", testShare)
	}
	return nil
}

type report struct {
	Violations  int      `json:"violations"` // ConstraintNet's, under all four constraints
	Synthetic   bool     `json:"synthetic"`
	TrainFaces  int      `json:"train_faces"`
	TestFaces   int      `json:"test_faces"`
	Skipped     int      `json:"skipped"` // faces that break the relations themselves
	Constraints []result `json:"constraints"`

	test []face
}

type result struct {
	Name          string `json:"name"`
	ConstraintNet score  `json:"constraintnet"`
	Projection    score  `json:"projection"` // of the plain network's answer
	Plain         score  `json:"plain"`

	regions []region // of the test faces
}

type score struct {
	MSE        float64 `json:"mse"`        // per coordinate, in squared pixels of the small picture
	Violations int     `json:"violations"` // test faces

	answers [][]float64
}

func (e *experiment) Run() (demo.Report, error) {
	r := &report{Synthetic: e.Images == ""}
	faces, err := e.faces()
	if err != nil {
		return nil, err
	}
	read := len(faces)
	if faces = slices.DeleteFunc(faces, func(f face) bool { return !f.upright() }); len(faces) < testShare {
		return nil, fmt.Errorf("only %d of %d faces have the left eye left of the right, and both above the nose; at least %d must",
			len(faces), read, testShare)
	}
	r.Skipped, r.TestFaces = read-len(faces), len(faces)/testShare
	r.TrainFaces = len(faces) - r.TestFaces
	train := faces[:r.TrainFaces]
	r.test = faces[r.TrainFaces:]

	for i, c := range classes {
		rng, regions := e.Rand(1+i), make([]region, len(r.test))
		for k, f := range r.test {
			regions[k] = c.draw(rng, f)
		}
		r.Constraints = append(r.Constraints, result{Name: c.name, regions: regions})
	}
	// The last job is the plain network, which ignores its data's boxes.
	answers, err := demo.Each(len(classes)+1, func(i int) ([][]float64, error) {
		c := classes[i%len(classes)]
		if i == len(classes) {
			c.guard = nil
		}
		test := make(supervised.Fixed, len(r.test))
		for k, region := range r.Constraints[i%len(classes)].regions {
			test[k] = region.example(&r.test[k])
		}
		return e.learn(e.Rand(1+len(classes)), c.guard, constrained{train, c}, test)
	})
	if err != nil {
		return nil, err
	}
	for i := range r.Constraints {
		if err := r.Constraints[i].judge(r.test, answers[i], answers[len(classes)]); err != nil {
			return nil, err
		}
		r.Violations += r.Constraints[i].ConstraintNet.Violations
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
	}
	return faces, nil
}

// learn trains a network that ends in g, if any, and returns its test answers.
func (e *experiment) learn(rng *rand.Rand, g guard.Guard, train supervised.Data, test supervised.Fixed) ([][]float64, error) {
	stages := []nn.Stage{nn.Conv{Filters: 16, Size: 5, Stride: 2}, nn.Conv{Filters: 32, Size: 3, Stride: 2}}
	outputs := coordinates
	if g != nil {
		stages, outputs = append(stages, nn.Join{Len: len(test[0].G)}), g.Dims().In
	}
	stages = append(stages, nn.Conv{Filters: 32, Size: 3, Stride: 2}, nn.Dense{128, 64, outputs})
	model := nn.NewModel(rng, batch, nn.Shape{Height: side, Width: side, Channels: 1}, stages...)
	trainer, err := supervised.New(model, supervised.Config{Guard: g})
	if err != nil {
		return nil, err
	}
	if err := trainer.Fit(train, rng, e.Epochs, rate); err != nil {
		return nil, err
	}
	var answers [][]float64
	err = trainer.Predict(test, rng, func(y []float64, _ supervised.Example) { answers = append(answers, slices.Clone(y)) })
	return answers, err
}

func (r *result) judge(test []face, guarded, plain [][]float64) error {
	for k, region := range r.regions {
		projected, err := region.project(plain[k])
		if err != nil {
			return err
		}
		add := func(s *score, y []float64) {
			for j, want := range test[k].marks {
				miss := (y[j] - want) * side / 2
				s.MSE += miss * miss / float64(coordinates*len(test))
			}
			if region.violatedBy(y) {
				s.Violations++
			}
			s.answers = append(s.answers, y)
		}
		add(&r.ConstraintNet, guarded[k])
		add(&r.Projection, projected)
		add(&r.Plain, plain[k])
	}
	return nil
}

func (r *report) Lines() []string {
	source := "Your faces"
	if r.Synthetic {
		source = "Synthetic faces, not photographs"
	}
	lines := []string{fmt.Sprintf("%s: %d to train on and %d to test, at %d×%d.", source, r.TrainFaces, r.TestFaces, side, side)}
	if r.Skipped > 0 {
		lines = append(lines, fmt.Sprintf("Left out %d whose eyes are not in order and above the nose.", r.Skipped))
	}
	lines = append(lines, "Mean squared error in pixels², and (violations).\n", "constraint\tConstraintNet\tprojection\tplain")
	for _, c := range r.Constraints {
		line := c.Name
		for _, s := range []score{c.ConstraintNet, c.Projection, c.Plain} {
			line += fmt.Sprintf("\t%.3f (%d)", s.MSE, s.Violations)
		}
		lines = append(lines, line)
	}
	return lines
}
