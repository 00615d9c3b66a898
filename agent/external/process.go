package external

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/headway/headway/internal/eager"
	"github.com/headway/headway/internal/proctree"
)

const (
	defaultPatience = 10 * time.Second
	// exitGrace is how long a program has to end by itself once its pipes close.
	exitGrace     = 2 * time.Second
	longestAnswer = 1 << 16 // bytes
	longestLog    = 1 << 14 // bytes of standard error kept between two answers
)

var errSurplus = errors.New("wrote more than one line for a step")

// A dialect is how a kind of process answers, and what to say when it does not.
type dialect struct {
	parse func(line []byte) (float64, error)
	late  string // the remedy for an answer that is overdue
	ended string // what it did, if it exits while an answer is awaited
}

// A process is sent a message for each step, and answers with a number on a line.
// Once its context ends, for whatever cause, the process and its descendants are
// killed and nothing blocks.
type process struct {
	dialect
	name  string
	ctx   context.Context
	stop  context.CancelCauseFunc
	turns atomic.Uint64 // messages and answers so far; odd while an answer is awaited

	stdin   io.WriteCloser
	answers *bufio.Reader
	log     heldLog
	stderr  io.Writer

	exited chan struct{} // closed when no process is left, and status is set
	status *os.ProcessState
	err    error
}

func start(name string, cmd *exec.Cmd, d dialect, o Options) (_ *process, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("controller %s: %w", name, err)
		}
	}()
	p := &process{
		dialect: d,
		name:    name,
		stderr:  cmp.Or(o.Stderr, io.Discard),
		exited:  make(chan struct{}),
	}
	// Not cmd.StdoutPipe, which drops unread answers when the program exits.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()

	cmd.Stdout, cmd.Stderr = theirs, &p.log
	cmd.WaitDelay = exitGrace / 4 // a child may outlive it, with its standard error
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

	p.stdin, p.answers = stdin, bufio.NewReaderSize(eager.NewReader(stdout), longestAnswer)
	p.ctx, p.stop = context.WithCancelCause(cmp.Or(o.Context, context.Background()))
	context.AfterFunc(p.ctx, func() {
		tree.Kill()
		_ = cmd.Process.Kill() // it may have left the tree
		stdout.Close()
	})
	go p.watch(cmp.Or(o.Patience, defaultPatience))
	return p, nil
}

// watch ends a process whose answer is overdue. It counts ticks, which costs a step
// less than a timer would, and leaves out time spent suspended, as by Ctrl-Z.
func (p *process) watch(patience time.Duration) {
	const tick = 50 * time.Millisecond
	ticks := time.Tick(tick)
	for turn, waited := uint64(0), time.Duration(0); waited < patience; {
		select {
		case <-p.ctx.Done():
			return
		case <-ticks:
		}
		if now := p.turns.Load(); now == turn && turn%2 == 1 {
			waited += tick
		} else {
			turn, waited = now, 0
		}
	}
	p.stop(fmt.Errorf("gave no answer within %v; %s", patience, p.late))
}

// ask sends the message for the step at time t, and returns the answer. The first
// error ends the process.
func (p *process) ask(t float64, message []byte) (float64, error) {
	if p.err != nil {
		return 0, p.err
	}
	answer, err := p.exchange(message)
	if err != nil {
		return 0, p.fail(fmt.Errorf("at %g s it %w", t, err))
	}
	p.relay()
	return answer, nil
}

func (p *process) exchange(message []byte) (float64, error) {
	p.turns.Add(1)
	defer p.turns.Add(1)
	var line []byte
	_, err := p.stdin.Write(message)
	if err == nil {
		line, err = p.answers.ReadSlice('\n')
	}
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return 0, fmt.Errorf("wrote a line of over %d bytes", longestAnswer)
	case err == nil && p.ctx.Err() == nil:
		answer, err := p.parse(line)
		if err == nil && p.answers.Buffered() > 0 {
			err = errSurplus
		}
		return answer, err
	}
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		return 0, errors.New("closed its standard input or output")
	}
	return 0, cmp.Or(context.Cause(p.ctx), fmt.Errorf("%s (%v)", p.ended, p.status))
}

// relay passes on what the program has written to its standard error.
func (p *process) relay() {
	if text := p.log.take(); len(text) > 0 {
		_, _ = p.stderr.Write(text) // a lost message must not end the run
	}
}

// fail ends the program, and returns the cause with what the program said of it.
func (p *process) fail(cause error) error {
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
func (p *process) Close() error {
	if p.err != nil {
		return nil
	}
	defer time.AfterFunc(exitGrace, func() { p.stop(nil) }).Stop()
	p.stdin.Close()
	// An answer that is left over means that earlier ones went to the wrong steps.
	for rest := bufio.NewScanner(p.answers); rest.Scan(); {
		if _, err := p.parse(rest.Bytes()); err == nil {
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
