package table

import (
	"encoding/csv"
	"errors"
	"sync"
)

// records splits a file into cells a batch ahead of its reader, on another core.
type records struct {
	csv     *csv.Reader
	batch   *batch
	next    int    // in the batch
	ahead   *batch // the one that follows, once filling is done
	filling sync.WaitGroup
}

// A batch is some successive records.
type batch struct {
	records []record
	cells   []string // of them all
}

type record struct {
	cells []string
	line  int
	err   error
}

// ends says that no record can follow.
func (r *record) ends() bool {
	_, goesOn := errors.AsType[*csv.ParseError](r.err)
	return r.err != nil && !goesOn
}

// read returns the next record, which lasts until the next call. It repeats one that ends the file.
func (r *records) read() *record {
	if r.batch == nil {
		r.batch = r.fill(new(batch)) // a short table needs no goroutine
	} else if r.next == len(r.batch.records) {
		if r.ahead == nil {
			r.ahead = r.fill(new(batch))
		}
		r.filling.Wait()
		r.batch, r.ahead, r.next = r.ahead, r.batch, 0
		if !r.batch.records[len(r.batch.records)-1].ends() {
			r.filling.Go(func() { r.fill(r.ahead) })
		}
	}
	record := &r.batch.records[r.next]
	if record.err == nil || !record.ends() {
		r.next++
	}
	return record
}

func (r *records) fill(b *batch) *batch {
	const size = 1 << 15 // cells: about a millisecond's work, beside which waking a thread is cheap
	b.records, b.cells = b.records[:0], b.cells[:0]
	for len(b.cells)+len(b.records) < size {
		cells, err := r.csv.Read()
		next := record{err: err}
		if err == nil {
			b.cells = append(b.cells, cells...)
			next.cells = b.cells[len(b.cells)-len(cells):]
			next.line, _ = r.csv.FieldPos(0)
		}
		if b.records = append(b.records, next); err != nil && next.ends() {
			break
		}
	}
	return b
}
