package openscenario

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/headway/headway/internal/spelling"
)

// ErrConstraint is in the error for a parameter whose value its declaration
// forbids. Distributions are expected to hold such combinations, and those are skipped.
var ErrConstraint = errors.New("breaks its constraints")

// A File is a scenario, or a distribution of parameters over one. It is safe for concurrent use.
type File struct {
	scenario *node
	axes     []axis
	count    int
	catalogs cache[catalogs]
	roads    cache[network]
}

// Open reads the file at a path. Catalogs and roads are read when a scenario first needs them.
func Open(path string) (*File, error) {
	root, err := readXML(path, "OpenSCENARIO")
	if err != nil {
		return nil, err
	}
	return newFile(root)
}

func newFile(root *node) (*File, error) {
	f := &File{scenario: root, count: 1}
	e := element{root, newScope()}
	if distribution, ok := e.optional("ParameterValueDistribution"); ok {
		f.distribute(distribution)
	} else if catalog, ok := e.optional("Catalog"); ok {
		catalog.fail("this file %w", ErrCatalog)
	}
	if e.err != nil {
		return nil, e.err
	}
	return f, nil
}

// ErrCatalog is in the error for opening a catalog, which scenarios only refer to.
var ErrCatalog = errors.New("is a catalog, not a scenario")

// Len returns the number of combinations of parameters, those that break a constraint included.
func (f *File) Len() int { return f.count }

// Label names combination i by the parameters that vary, as in "Speed=50, Gap=12".
// It is empty if none does.
func (f *File) Label(i int) string {
	var parts []string
	f.combination(i, func(a assignment, varies bool) {
		if varies {
			parts = append(parts, a.name+"="+a.value.text)
		}
	})
	return strings.Join(parts, ", ")
}

// Scenario builds combination i, from 0 to Len − 1.
func (f *File) Scenario(i int) (*Scenario, error) {
	var assigned []assignment
	f.combination(i, func(a assignment, _ bool) { assigned = append(assigned, a) })
	w := f.build(assigned)
	if w.err != nil {
		return nil, w.err
	}
	return &Scenario{SetSpeed: w.ego.Speed, world: w, rebuild: func() *world { return f.build(assigned) }}, nil
}

// A cache follows each link once.
type cache[T any] struct {
	mu    sync.Mutex
	loads map[link]func() (T, error)
}

func (c *cache[T]) get(path link, read func(string) (T, error)) (T, error) {
	c.mu.Lock()
	load := c.loads[path]
	if load == nil {
		if c.loads == nil {
			c.loads = map[link]func() (T, error){}
		}
		load = sync.OnceValues(func() (T, error) { return read(path.String()) })
		c.loads[path] = load
	}
	c.mu.Unlock()
	return load()
}

// suggestion returns the end of a message about a name that is not among the keys.
func suggestion[T any](name string, known map[string]T) string {
	return spelling.Hint(name, slices.Sorted(maps.Keys(known)))
}
