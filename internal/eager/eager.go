// Package eager reads from a program that answers within microseconds. Waking a
// thread that sleeps in a read takes several times as long as such an answer, so
// it polls for a moment first.
package eager

import (
	"io"
	"os"
	"time"
)

const (
	// longestPoll is a few times the cost of sleeping, which a slower answer hardly notices.
	longestPoll = 200 * time.Microsecond
	// Polling that overruns, behind a slow program or beside a busy one, is followed by
	// none for this many times as long. That bounds the share of time that it can waste.
	restFactor = 10
)

type reader struct {
	file   *os.File
	ready  func() bool
	resume time.Time // of polling
}

// NewReader returns a reader that gives what the file would give.
func NewReader(file *os.File) io.Reader {
	if ready := poller(file); ready != nil {
		return &reader{file: file, ready: ready}
	}
	return file
}

func (r *reader) Read(b []byte) (int, error) {
	start := time.Now()
	for ready := start.Before(r.resume); !ready; {
		ready = r.ready()
		if spent := time.Since(start); spent > longestPoll {
			r.resume = start.Add((1 + restFactor) * spent)
			break
		}
	}
	return r.file.Read(b)
}
