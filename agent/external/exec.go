package external

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/headway/headway/internal/proctree"
	"github.com/headway/headway/sim"
)

const (
	defaultPatience = 10 * time.Second
	// lastWords is how long a program has to end by itself once its pipes close.
	lastWords     = 2 * time.Second
	longestAnswer = 1 << 16 // bytes
	longestLog    = 1 << 14 // bytes of standard error kept between two answers
)

var errSurplus = errors.New("wrote more than one line for a step")

// Options are what a controller may need to know of its surroundings.
type Options struct {
	Config sim.Config
	Seed   uint64

	// Patience is how long an exec: controller may take over each answer; 0 means 10 s.
	Patience time.Duration
	// Context, if set, kills an exec: controller when it ends.
	Context context.Context
	// Stderr, if set, gets what an exec: controller writes to its standard error.
	Stderr io.Writer
}

// Program returns the constructor of a controller that runs a command line.
func Program(name, command string) (func(Options) (sim.Controller, error), error) {
	words, err := proctree.Split(command)
	if err != nil {
		return nil, fmt.Errorf("controller %s: %w", name, err)
	}
	if len(words) == 0 {
		return nil, errors.New(`exec: needs a command, as in "exec:python3 controller.py"`)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		remedy := ""
		if _, err := os.Stat(words[0]); err == nil {
			remedy = `; name a script's interpreter, as in "exec:python3 controller.py"`
		}
		return nil, fmt.Errorf("controller %s: cannot run %q: %w%s", name, words[0], errors.Unwrap(err), remedy)
	}
	return func(o Options) (sim.Controller, error) {
		p, err := startProgram(name, words, o)
		if err != nil {
			return nil, fmt.Errorf("controller %s: %w", name, err)
		}
		return p, nil
	}, nil
}

// A program is a controller in another process, which is sent one line of JSON
// per step and answers with one. Once its context ends, for whatever cause, the
// process and its descendants are killed and nothing blocks.
type program struct {
	name     string
	ctx      context.Context
	stop     context.CancelCauseFunc
	patience time.Duration
	overdue  *time.Timer
	asked    atomic.Pointer[time.Time] // nil unless an answer is awaited

	stdin   io.Closer
	send    *json.Encoder
	answers *bufio.Reader
	log     heldLog
	stderr  io.Writer

	exited chan struct{} // closed when no process is left, and status is set
	status *os.ProcessState
	first  bool
	err    error
}

func startProgram(name string, words []string, o Options) (*program, error) {
	p := &program{
		name:     name,
		patience: cmp.Or(o.Patience, defaultPatience),
		stderr:   cmp.Or(o.Stderr, io.Discard),
		exited:   make(chan struct{}),
	}
	// Not cmd.StdoutPipe, which drops unread answers when the program exits.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()

	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr = theirs, &p.log
	cmd.WaitDelay = lastWords / 4 // a child may outlive it, with its standard error
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	tree, err := proctree.Start(cmd)
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	go func() {
		_ = cmd.Wait() // the state says as much
		tree.Kill()
		p.status = cmd.ProcessState
		close(p.exited)
	}()

	p.stdin, p.send, p.answers = stdin, json.NewEncoder(stdin), bufio.NewReaderSize(stdout, longestAnswer)
	p.ctx, p.stop = context.WithCancelCause(cmp.Or(o.Context, context.Background()))
	context.AfterFunc(p.ctx, func() {
		tree.Kill()
		_ = cmd.Process.Kill() // it may have left the tree
		stdout.Close()
	})
	p.overdue = time.AfterFunc(p.patience, p.expire)
	return p, nil
}

// expire ends a program whose answer is overdue. It looks only after a moment: if
// this process was suspended, as by Ctrl-Z, the answer is there but not yet read.
func (p *program) expire() {
	time.Sleep(250 * time.Millisecond)
	if asked := p.asked.Load(); asked != nil && time.Since(*asked) > p.patience {
		p.stop(fmt.Errorf("gave no answer within %v; end each answer with a newline and flush it, or allow more with --patience", p.patience))
	}
}

func (p *program) Reset() { p.first = true }

func (p *program) Accel(obs sim.Observation) (float64, error) {
	if p.err != nil {
		return 0, p.err
	}
	request, err := p.ask(Describe(obs, p.first))
	if err != nil {
		return 0, p.fail(fmt.Errorf("at %g s it %w", obs.Time, err))
	}
	p.first = false
	p.relay()
	return request, nil
}

func (p *program) ask(s Situation) (float64, error) {
	p.asked.Store(new(time.Now()))
	defer p.asked.Store(nil)
	p.overdue.Reset(p.patience)
	var line []byte
	err := p.send.Encode(s)
	if err == nil {
		line, err = p.answers.ReadSlice('\n')
	}
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return 0, fmt.Errorf("wrote a line of over %d bytes", longestAnswer)
	case err == nil && p.ctx.Err() == nil:
		request, err := parseAnswer(line)
		if err == nil && p.answers.Buffered() > 0 {
			err = errSurplus
		}
		return request, err
	}
	select {
	case <-p.exited:
	case <-time.After(lastWords):
		return 0, errors.New("closed its standard input or output")
	}
	return 0, cmp.Or(context.Cause(p.ctx), fmt.Errorf("ended without an answer (%v)", p.status))
}

// relay passes on what the program has written to its standard error.
func (p *program) relay() {
	if text := p.log.take(); len(text) > 0 {
		_, _ = p.stderr.Write(text) // a lost message must not end the run
	}
}

// fail ends the program, and returns the cause with what the program said of it.
func (p *program) fail(cause error) error {
	p.stop(cause)
	<-p.exited
	said := strings.TrimSpace(string(p.log.take()))
	if said != "" {
		said = "\nIts standard error ended with:\n  " + strings.ReplaceAll(said, "\n", "\n  ")
	}
	p.err = fmt.Errorf("controller %s: %w%s", p.name, cause, said)
	return p.err
}

// Close ends the program's input, lets it finish, and kills what is left of it.
func (p *program) Close() error {
	if p.err != nil {
		return nil
	}
	defer time.AfterFunc(lastWords, func() { p.stop(nil) }).Stop()
	p.stdin.Close()
	// An answer that is left over means that earlier ones went to the wrong steps.
	for rest := bufio.NewScanner(p.answers); rest.Scan(); {
		if _, err := parseAnswer(rest.Bytes()); err == nil {
			return p.fail(errSurplus)
		}
	}
	<-p.exited
	p.stop(nil)
	p.err = os.ErrClosed
	p.relay()
	return nil
}

// A heldLog holds the end of a program's standard error until its next answer, so
// that what it writes as it fails is shown once, as part of the error.
type heldLog struct {
	mu   sync.Mutex
	text []byte
}

func (l *heldLog) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, b...)
	l.text = l.text[max(0, len(l.text)-longestLog):]
	return len(b), nil
}

func (l *heldLog) take() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := l.text
	l.text = nil
	return text
}
