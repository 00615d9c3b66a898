package nn

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	modelFormat  = "headway-model"
	modelVersion = 1
	maxFileBytes = 1 << 30 // about 80 million parameters
	maxNesting   = 100
)

type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type savedModel struct {
	fileHeader
	Input    Shape        `json:"input"`
	Stages   []savedStage `json:"stages"`
	Networks [][]Layer    `json:"networks"` // in the order of Model.Networks
}

// A savedStage has exactly one field that is not nil.
type savedStage struct {
	Conv     *Conv        `json:"conv,omitzero"`
	Dense    Dense        `json:"dense,omitzero"`
	ReLU     *ReLU        `json:"relu,omitzero"`
	Norm     *Norm        `json:"norm,omitzero"`
	Join     *Join        `json:"join,omitzero"`
	Chain    []savedStage `json:"chain,omitzero"`
	Residual []savedStage `json:"residual,omitzero"`
	Parallel []savedStage `json:"parallel,omitzero"`
}

func (c Conv) saved() savedStage     { return savedStage{Conv: &c} }
func (d Dense) saved() savedStage    { return savedStage{Dense: slices.Clone(d)} }
func (r ReLU) saved() savedStage     { return savedStage{ReLU: &r} }
func (n Norm) saved() savedStage     { return savedStage{Norm: &n} }
func (j Join) saved() savedStage     { return savedStage{Join: &j} }
func (c Chain) saved() savedStage    { return savedStage{Chain: saveStages(c)} }
func (r Residual) saved() savedStage { return savedStage{Residual: saveStages(r)} }
func (p Parallel) saved() savedStage { return savedStage{Parallel: saveStages(p)} }

func saveStages(stages []Stage) []savedStage {
	saved := make([]savedStage, len(stages))
	for i, s := range stages {
		saved[i] = s.saved()
	}
	return saved
}

// Save writes the model's stages and parameters as JSON, for [LoadModel]. It
// fails, and writes nothing, if a parameter is not finite.
func (m *Model) Save(w io.Writer) error {
	saved := savedModel{fileHeader: fileHeader{modelFormat, modelVersion}, Input: m.input, Stages: m.stages}
	for _, net := range m.networks {
		saved.Networks = append(saved.Networks, net.Layers())
	}
	return json.NewEncoder(w).Encode(saved)
}

// LoadModel reads what [Model.Save] wrote, and returns a model with the same
// parameters, bit for bit, for batches of up to rows samples. The file may have
// up to 1 GiB, and stages nested 100 deep.
func LoadModel(r io.Reader, rows int) (*Model, error) {
	saved, err := readModel(r)
	if err != nil {
		return nil, err
	}
	stages, err := loadStages(saved.Stages, 0)
	if err != nil {
		return nil, err
	}
	b := newBuilder(rows, saved.Input, stages)
	if !b.check(len(saved.Networks) == len(b.wanted), "the stages need %d networks, but there are %d", len(b.wanted), len(saved.Networks)) {
		return nil, b.err
	}
	networks := make([]*Network, len(b.wanted))
	for i, want := range b.wanted {
		if networks[i], err = FromLayers(saved.Networks[i]); err != nil {
			return nil, fmt.Errorf("network %d: %w", i+1, err)
		}
		if got := networks[i].sizes; !slices.Equal(got, want.sizes) {
			return nil, fmt.Errorf("network %d has the sizes %v, but its stage needs %v", i+1, got, want.sizes)
		}
	}
	return b.finish(networks), nil
}

func readModel(r io.Reader) (saved savedModel, _ error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return saved, err
	}
	if len(text) > maxFileBytes {
		return saved, errors.New("the model has over 1 GiB")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// The header goes first, since another version's fields may differ.
	switch err := json.Unmarshal(text, &saved.fileHeader); {
	case err != nil:
		return saved, fmt.Errorf("not a saved model, or one cut short: %w", err)
	case saved.Format != modelFormat:
		return saved, fmt.Errorf("not a saved model: its format is %.40q, not %q", saved.Format, modelFormat)
	case saved.Version != modelVersion:
		return saved, fmt.Errorf("the model has version %d, but this Headway reads version %d", saved.Version, modelVersion)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&saved)
	return saved, err
}

func loadStages(saved []savedStage, depth int) ([]Stage, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("stages are nested over %d deep", maxNesting)
	}
	var stages []Stage
	for i, s := range saved {
		var inner []Stage
		if parts := slices.Concat(s.Chain, s.Residual, s.Parallel); len(parts) > 0 {
			var err error
			if inner, err = loadStages(parts, depth+1); err != nil {
				return nil, err
			}
		}
		add := func(present bool, stage Stage) {
			if present {
				stages = append(stages, stage)
			}
		}
		add(s.Conv != nil, s.Conv)
		add(s.Dense != nil, s.Dense)
		add(s.ReLU != nil, s.ReLU)
		add(s.Norm != nil, s.Norm)
		add(s.Join != nil, s.Join)
		add(s.Chain != nil, Chain(inner))
		add(s.Residual != nil, Residual(inner))
		add(s.Parallel != nil, Parallel(inner))
		if len(stages) != i+1 {
			return nil, errors.New("each stage must be one of conv, dense, relu, norm, join, chain, residual and parallel")
		}
	}
	return stages, nil
}
