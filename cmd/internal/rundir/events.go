package rundir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/headway/headway/agent/train"
)

const eventPrefix, eventSuffix = "events.out.tfevents.", ".headway"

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
// only ever grows, even when the run is resumed, since TensorBoard follows it by
// its name and offset.
type eventLog struct {
	*os.File
	records int     // a header, and then one for each point
	start   float64 // Unix time, in s, at which the run would have begun had it never stopped
}

// openEvents opens the run's log, or starts one, and brings it up to the curve.
func openEvents(dir string, curve []train.Point) (*eventLog, error) {
	now := time.Now().Unix()
	path := filepath.Join(dir, fmt.Sprintf("%s%d%s", eventPrefix, now, eventSuffix))
	for _, earlier := range list(dir, eventPrefix) {
		if strings.HasSuffix(earlier, eventSuffix) {
			path = earlier
		}
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	log := &eventLog{File: f, start: float64(now)}
	if len(curve) > 0 {
		log.start -= curve[len(curve)-1].Seconds
	}
	if err = log.skipRecords(); err == nil {
		err = log.follow(curve)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return log, nil
}

// skipRecords moves past the whole records, and cuts off any that a kill has torn.
func (l *eventLog) skipRecords() error {
	const head, tail = 8 + 4, 4 // bytes: the length and its checksum; the event's checksum
	data, err := io.ReadAll(l)
	if err != nil {
		return err
	}
	rest := data
	for ; len(rest) >= head+tail; l.records++ {
		size := min(binary.LittleEndian.Uint64(rest), uint64(len(rest)-head))
		var whole bool
		if rest, whole = bytes.CutPrefix(rest, record(rest[head:][:size])); !whole {
			break
		}
	}
	end, err := l.Seek(int64(len(data)-len(rest)), io.SeekStart)
	if err != nil {
		return err
	}
	return l.Truncate(end)
}

// follow adds the points that the log lacks. After a resume it may be ahead for a
// while, with the very points that training is about to repeat.
func (l *eventLog) follow(curve []train.Point) (err error) {
	if l.records == 0 {
		err = l.write(appendBytes(l.event(train.Point{}), eventFileVersion, []byte("brain.Event:2")))
	}
	for err == nil && l.records <= len(curve) {
		err = l.add(curve[l.records-1])
	}
	return err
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

func (l *eventLog) write(event []byte) error {
	l.records++
	_, err := l.Write(record(event))
	return err
}

// record returns a TFRecord: the length and then the data, each with its checksum.
func record(event []byte) []byte {
	return appendChecked(appendChecked(nil, binary.LittleEndian.AppendUint64(nil, uint64(len(event)))), event)
}

func appendChecked(b, data []byte) []byte {
	const mask = 0xa282ead8
	sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
	return binary.LittleEndian.AppendUint32(append(b, data...), bits.RotateLeft32(sum, -15)+mask)
}
