package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/internal/proctree"
	"github.com/headway/headway/sim"
)

// Program returns the constructor of the controller named "exec:COMMAND". The
// command is sent each step as a line of JSON, and answers with its request.
func Program(name string) (Constructor, error) {
	words, err := commandOf(name)
	return func(o Options) (sim.Controller, error) {
		p, err := start(name, exec.Command(words[0], words[1:]...), jsonLines(parseRequest), o)
		if err != nil {
			return nil, err
		}
		return &program{process: p}, nil
	}, err
}

type program struct {
	*process
	situation message.Situation
	line      []byte
}

// Reconfigure keeps the process, which is told nothing of the settings.
func (p *program) Reconfigure(sim.Config) {}

func (p *program) Reset() { p.situation.First = true }

func (p *program) Accel(obs sim.Observation) (float64, error) {
	p.situation.Observation = obs
	p.line = p.situation.AppendLine(p.line[:0])
	p.situation.First = false
	return p.ask(obs.Time, p.line)
}

// commandOf returns the words of the command that follows the prefix of a controller's name.
func commandOf(name string) ([]string, error) {
	prefix, command, _ := strings.Cut(name, ":")
	example := fmt.Sprintf(`as in "%s:python3 controller.py"`, prefix)
	words, err := proctree.Split(command)
	if err != nil {
		return nil, fmt.Errorf("controller %s: %w", name, err)
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s: needs a command, %s", prefix, example)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		remedy := ""
		if _, err := os.Stat(words[0]); err == nil {
			remedy = "; name a script's interpreter, " + example
		}
		return nil, fmt.Errorf("controller %s: cannot run %q: %w%s", name, words[0], errors.Unwrap(err), remedy)
	}
	return words, nil
}

func jsonLines(parse func([]byte) (float64, error)) dialect {
	return dialect{
		parse: parse,
		late:  "end each answer with a newline and flush it, or allow more with --patience",
		ended: "ended without an answer",
	}
}

// A reply is the line that a program writes. JSON has no number that is not finite.
type reply struct {
	Accel  *float64 `json:"accel_mps2"`
	Action *float64 `json:"action"`
}

func parseRequest(line []byte) (float64, error) {
	var a reply
	switch err := json.Unmarshal(line, &a); {
	case err == nil && a.Accel != nil:
		return *a.Accel, nil
	case err == nil && a.Action != nil:
		return 0, errors.New(`answered with an action, as an agent does; name it with "agent:" in place of "exec:"`)
	}
	return 0, badAnswer(line, `{"accel_mps2":-0.2}`)
}

func badAnswer(line []byte, example string) error {
	return fmt.Errorf("answered %#.200q; an answer is one line with a finite number, such as %s, "+
		"and anything else belongs on standard error", bytes.TrimSpace(line), example)
}
