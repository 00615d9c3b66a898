package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
)

// A Refusal is the fault of one file or case, which need not cost the others.
type Refusal struct {
	Source string
	Err    error // names the file
}

func (r Refusal) Error() string { return r.Err.Error() }
func (r Refusal) Unwrap() error { return r.Err }

// MarshalJSON implements [encoding/json.Marshaler].
func (r Refusal) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Source string `json:"source"`
		Error  string `json:"error"`
	}{r.Source, r.Error()})
}

// Refusals are in the order of their files and cases.
type Refusals []Refusal

// Err returns the first refusal of each file as one error, or nil if there is none.
func (all Refusals) Err() error {
	var errs []error
	for rest := all; len(rest) > 0; {
		n, err := 1, rest[0].Err
		for n < len(rest) && rest[n].Source == rest[0].Source {
			n++
		}
		if n > 1 {
			err = fmt.Errorf("%w; %d of its cases are refused in all", err, n)
		}
		errs, rest = append(errs, err), rest[n:]
	}
	return errors.Join(errs...)
}
