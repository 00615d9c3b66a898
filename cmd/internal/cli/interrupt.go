package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/headway/headway/internal/atomicfile"
)

// Interrupt returns the context that ends at the process's first Ctrl-C or
// SIGTERM. A second one ends the process at once.
var Interrupt = sync.OnceValue(func() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
})

// ErrAbandoned says that work is still going on, which can write no more files. The
// process should exit.
var ErrAbandoned = errors.New("interrupted")

// Promptly returns the error of some work, or gives up on it soon after ctx ends.
// Much cannot heed a context, such as one long episode.
func Promptly(ctx context.Context, work func() error) error {
	const grace = 700 * time.Millisecond // to end other processes, and save a result
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(grace):
		atomicfile.Abandon()
		return ErrAbandoned
	}
}
