package rundir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/headway/headway/agent/train"
)

const eventPrefix = "events.out.tfevents."

// Field numbers in TensorBoard's event.proto and summary.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	summaryValue     = 1
	valueTag         = 1
	valueSimple      = 2
)

// An eventLog is a file of scalars for TensorBoard, whose step is the update. It
// is appended to, since TensorBoard follows it as it grows.
type eventLog struct {
	*os.File
	start float64 // Unix time, in s, at which the run would have begun had it never stopped
}

// startEvents replaces any earlier log, which may run past the checkpoint or end
// in half a record, with one that holds the curve so far.
func startEvents(dir string, curve []train.Point) (*eventLog, error) {
	if err := removeAll(list(dir, eventPrefix)); err != nil {
		return nil, err
	}
	now := time.Now().Unix()
	f, err := os.Create(filepath.Join(dir, fmt.Sprintf("%s%d.headway", eventPrefix, now)))
	if err != nil {
		return nil, err
	}
	log := &eventLog{File: f, start: float64(now)}
	if len(curve) > 0 {
		log.start -= curve[len(curve)-1].Seconds
	}
	err = log.write(appendBytes(log.event(train.Point{}), eventFileVersion, []byte("brain.Event:2")))
	for i := 0; err == nil && i < len(curve); i++ {
		err = log.add(curve[i])
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return log, nil
}

func (l *eventLog) add(point train.Point) error {
	var summary []byte
	for _, c := range columns {
		if v := c.value(&point); !math.IsNaN(v) {
			value := appendBytes(nil, valueTag, []byte(c.group+"/"+c.name))
			value = protowire.AppendTag(value, valueSimple, protowire.Fixed32Type)
			value = protowire.AppendFixed32(value, math.Float32bits(float32(v)))
			summary = appendBytes(summary, summaryValue, value)
		}
	}
	return l.write(appendBytes(l.event(point), eventSummary, summary))
}

// event returns the fields that every event has.
func (l *eventLog) event(point train.Point) []byte {
	b := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	b = protowire.AppendFixed64(b, math.Float64bits(l.start+point.Seconds))
	b = protowire.AppendTag(b, eventStep, protowire.VarintType)
	return protowire.AppendVarint(b, uint64(point.Updates))
}

func appendBytes(b []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(b, field, protowire.BytesType), value)
}

// write appends a TFRecord: the length and then the data, each with its checksum.
func (l *eventLog) write(event []byte) error {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(event)))
	_, err := l.Write(appendChecked(appendChecked(nil, length), event))
	return err
}

func appendChecked(b, data []byte) []byte {
	const mask = 0xa282ead8
	sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return binary.LittleEndian.AppendUint32(append(b, data...), bits.RotateLeft32(sum, -15)+mask)
}
