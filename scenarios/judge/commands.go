package judge

import (
	"cmp"
	"encoding/binary"
	"io"
	"iter"
	"os"
)

// commandsInMemory is about two hours at the usual step.
const commandsInMemory, blockBytes = 1 << 16, 8 << 16

// A commandLog keeps a drive's commands, in m/s², which with the seed repeat it. Those
// of a long drive go to a temporary file, a block at a time, so that memory stays constant.
type commandLog struct {
	latest []float64
	file   *os.File
	blocks int   // in the file
	err    error // the first in writing it
}

func (l *commandLog) reset() { l.latest, l.blocks, l.err = l.latest[:0], 0, nil }

func (l *commandLog) len() int { return l.blocks*commandsInMemory + len(l.latest) }

func (l *commandLog) add(command float64) {
	if len(l.latest) == commandsInMemory {
		if l.err == nil {
			l.err = l.spill()
		}
		l.latest, l.blocks = l.latest[:0], l.blocks+1
	}
	l.latest = append(l.latest, command)
}

func (l *commandLog) spill() (err error) {
	if l.file == nil {
		if l.file, err = os.CreateTemp("", "headway-commands-"); err != nil {
			return err
		}
		_ = os.Remove(l.file.Name()) // where an open file can be removed, no way of ending leaves it behind
	}
	return binary.Write(io.NewOffsetWriter(l.file, int64(l.blocks)*blockBytes), binary.NativeEndian, l.latest)
}

// all yields each step's command. A fault ends that early, and is left in err.
func (l *commandLog) all(err *error) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for b := range l.blocks + 1 {
			block := l.latest
			if b < l.blocks {
				block = make([]float64, commandsInMemory)
				stored := io.NewSectionReader(l.file, int64(b)*blockBytes, blockBytes)
				if *err = cmp.Or(l.err, binary.Read(stored, binary.NativeEndian, block)); *err != nil {
					return
				}
			}
			for i, command := range block {
				if !yield(b*commandsInMemory+i, command) {
					return
				}
			}
		}
	}
}

func (l *commandLog) close() {
	if l.file != nil {
		_, _ = l.file.Close(), os.Remove(l.file.Name()) // nothing in it is needed any more
		l.file = nil
	}
}
