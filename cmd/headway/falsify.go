package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios/falsify"
)

type falsifyCmd struct {
	Out   string       `into:"" default:"falsified" help:"Write the worst case into this directory (default: ${default})." placeholder:"DIR"`
	Steps int          `default:"10000000" help:"Steps to drive, unless a collision comes first (default: ten million)." placeholder:"N"`
	Time  cli.Duration `default:"2m" help:"Stop sooner after this long, as a slow controller needs (default: ${default})." placeholder:"TIME"`
	cli.DriveFlags
	jsonFlag
}

type falsifyReport struct {
	falsify.Finding
	Path    string `json:"scenario"`
	Command string `json:"command"` // repeats it
}

func (c *falsifyCmd) Validate() error { return check.Range("--steps", c.Steps, 1, math.MaxInt32) }

func (c *falsifyCmd) Run(ctx context.Context) error {
	setup, err := c.Setup()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Out, 0o777); err != nil { // before the search, not after it
		return err
	}
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(c.Time), errors.New("--time ran out before the search had a case"))
	defer cancel()
	found, err := falsify.Search(limited, setup.Runner(), c.Steps)
	if err != nil {
		return err
	}
	if !found.Collision && found.Steps < c.Steps {
		fmt.Fprintf(os.Stderr, "Stopped early, after %d of %d steps.\n", found.Steps, c.Steps)
	}

	report := falsifyReport{Finding: found}
	if report.Path, err = c.save(found); err != nil {
		return err
	}
	report.Command = shellquote.Join(append([]string{"headway", "run", filepath.ToSlash(report.Path)}, c.Args()...)...)
	if c.JSON {
		err = printJSON(report)
	} else {
		report.print()
	}
	if err != nil {
		return err
	}
	return ctx.Err()
}

// save names the file by its contents, so that no earlier finding is lost.
func (c *falsifyCmd) save(found falsify.Finding) (path string, err error) {
	kind, outcome := "closest", fmt.Sprintf("the least gap was %.2f m", found.MinGap)
	if found.Collision {
		kind, outcome = "collision", "the car "+found.Impact.String()
	}
	s := found.Scenario
	s.Description = fmt.Sprintf("Found by %s, where %s.", shellquote.Join(append([]string{"headway", "falsify"}, c.Args()...)...), outcome)
	var text bytes.Buffer
	if err := s.WriteYAML(&text); err != nil {
		return "", err
	}
	path = filepath.Join(c.Out, fmt.Sprintf("%s-%.4x.yaml", kind, sha256.Sum256(text.Bytes())))
	return path, atomicfile.WriteBytes(path, text.Bytes())
}

func (r falsifyReport) print() {
	if r.Collision {
		fmt.Fprintf(stdout, "Found a collision, in %d episodes and %d steps.\nThe car %s.\n", r.Episodes, r.Steps, r.Impact)
	} else {
		fmt.Fprintf(stdout, "No collision in %d episodes and %d steps. The least gap was %.2f m.\n", r.Episodes, r.Steps, r.MinGap)
	}
	if r.MinGuaranteedGap.Exists() {
		fmt.Fprintf(stdout, "While the guarantee held, the least gap was %.3f m.\n", r.MinGuaranteedGap)
	}
	fmt.Fprintf(stdout, "\nTo repeat the worst case:\n  %s\n", r.Command)
}
