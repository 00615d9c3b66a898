// Headway-fmu runs an FMU for headway, which starts it: see --controller FILE.fmu.
//
// It is a program of its own because whatever loads a shared library needs the
// system's C library to start, and because an FMU can crash or hang its process.
package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strconv"

	"github.com/headway/headway/internal/eager"
	"github.com/headway/headway/internal/fmi"
)

// An FMU may keep state by thread, and need a large stack, so the main thread makes all calls.
func init() { runtime.LockOSThread() }

func main() {
	if len(os.Args) != 2 || os.Args[1] != "serve" {
		fmt.Fprintln(os.Stderr, `headway-fmu is started by headway, as in "headway test --controller FILE.fmu"`)
		os.Exit(2)
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	answers, err := takeStdout()
	if err != nil {
		return err
	}
	input := bufio.NewReader(eager.NewReader(os.Stdin))
	line, err := input.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		return nil // no step was needed
	}
	var plan fmi.Plan
	if json.Unmarshal(line, &plan) != nil || plan.PlanVersion != fmi.PlanVersion {
		return errors.New("headway-fmu is of another release than headway; install both again")
	}
	libc, err := openLibc()
	if err != nil {
		return err
	}
	defer libc.flush()
	model, err := load(plan, libc)
	if err != nil {
		return err
	}
	return serve(model, input, answers)
}

// serve answers the messages that [fmi.Plan] describes, until they end.
func serve(m *model, r io.Reader, w io.Writer) error {
	values := []float64{0}
	for _, group := range m.Inputs {
		values = append(values, make([]float64, group.Len)...)
	}
	message, answer := make([]byte, 8*len(values)), []byte(nil)
	for {
		if _, err := io.ReadFull(r, message); errors.Is(err, io.EOF) {
			return m.end()
		} else if err != nil {
			return err
		}
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(message[8*i:]))
		}
		if values[0] != 0 {
			if err := m.start(values[1:]); err != nil {
				return err
			}
		}
		output, err := m.step(values[1:])
		if err != nil {
			return err
		}
		answer = append(strconv.AppendFloat(answer[:0], output, 'g', -1, 64), '\n')
		if _, err := w.Write(answer); err != nil {
			return err
		}
	}
}
