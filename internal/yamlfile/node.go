package yamlfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/headway/headway/internal/check"
)

// A Node is a value in a file. A struct field of this type keeps its part of the
// file undecoded. Nodes are read-only, so threads may share them.
type Node struct {
	file   string
	line   int
	key    string // dotted path from the top of the file
	node   *yaml.Node
	expand func(text string) string
	layout reflect.Type // of the value that is being decoded, for hints
	// dropped is the set of retiredUse values met so far, for the whole file.
	dropped *sync.Map
}

// An Entry is one key of a mapping, as the file spells it, and its value.
type Entry struct {
	Key   string
	Value Node
}

// IsZero says that the file did not have this value.
func (n Node) IsZero() bool { return n.node == nil }

// IsList says whether the value is a list.
func (n Node) IsList() bool { return !n.IsZero() && n.node.Kind == yaml.SequenceNode }

// IsMapping says whether the value is a mapping of keys to values.
func (n Node) IsMapping() bool { return !n.IsZero() && n.node.Kind == yaml.MappingNode }

func (n Node) isNull() bool {
	return n.IsZero() || n.node.Kind == yaml.ScalarNode && n.node.ShortTag() == "!!null"
}

// Text returns a single value as it is written, and "" for a list or a mapping.
func (n Node) Text() string {
	switch {
	case n.IsZero():
		return ""
	case n.expand != nil:
		return n.expand(n.node.Value)
	}
	return n.node.Value
}

// Expanding returns the node with each single value in it passed through expand.
func (n Node) Expanding(expand func(text string) string) Node {
	n.expand = expand
	return n
}

// MarshalYAML implements [yaml.Marshaler].
func (n Node) MarshalYAML() (any, error) { return n.node, nil }

// Errorf returns an error that starts with the node's file and line.
func (n Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", n.file, n.line, fmt.Errorf(format, args...))
}

// Locate gives a [check.Error] the file and line of its key, taken from this
// node down, or else those of the nearest section. It returns nil for nil.
func (n Node) Locate(err error) error {
	if err == nil {
		return nil
	}
	e, ok := errors.AsType[*check.Error](err)
	if !ok {
		return n.Errorf("%w", err)
	}
	nearest, _ := n.Find(e.Key)
	return nearest.Errorf("%w", &check.Error{Key: join(n.key, e.Key), Cause: e.Cause})
}

// Find returns the value of a dotted key, in which a number picks from a list.
// If the file lacks it, Find returns the nearest section that it has, and false.
func (n Node) Find(key string) (Node, bool) {
	inside, _ := n.Entries()
	if n.IsList() {
		items, _ := n.Items()
		for i, item := range items {
			inside = append(inside, Entry{strconv.Itoa(i), item})
		}
	}
	key, nearest := normal(key), n
	for _, e := range slices.Backward(inside) {
		if normal(e.Key) == key {
			return e.Value, true
		}
		if rest, ok := strings.CutPrefix(key, normal(e.Key)+"."); ok {
			if nearest, ok = e.Value.Find(rest); ok {
				return nearest, true
			}
		}
	}
	return nearest, false
}

// Items returns the values of a list. A key with nothing after it has none.
func (n Node) Items() ([]Node, error) {
	if n.isNull() {
		return nil, nil
	}
	if !n.IsList() {
		return nil, n.mustBe("a list")
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = n.child(strconv.Itoa(i), item.Line, item)
	}
	return items, nil
}

// Entries returns the keys of a mapping in the file's order, followed by those
// that "<<" merges in. A key with nothing after it has none.
func (n Node) Entries() ([]Entry, error) {
	if n.isNull() {
		return nil, nil
	}
	if !n.IsMapping() {
		return nil, n.mustBe("a mapping of keys to values")
	}
	entries := make([]Entry, 0, len(n.node.Content)/2)
	lines := map[string]int{}
	var merged []Node
	for pair := range slices.Chunk(n.node.Content, 2) {
		key := pair[0].Value
		value := n.child(key, pair[0].Line, pair[1])
		if first, twice := lines[normal(key)]; twice {
			return nil, value.Errorf("key %q is given twice; the first is on line %d", key, first)
		}
		lines[normal(key)] = value.line
		switch {
		case pair[0].Kind != yaml.ScalarNode:
			return nil, value.Errorf("a key must be a single word")
		case key != "<<":
			entries = append(entries, Entry{key, value})
		case value.IsList():
			merged, _ = value.Items()
		default:
			merged = []Node{value}
		}
	}
	for _, source := range merged {
		source.key = n.key
		more, err := source.Entries()
		if err != nil {
			return nil, err
		}
		for _, e := range more {
			if _, given := lines[normal(e.Key)]; !given {
				entries, lines[normal(e.Key)] = append(entries, e), e.Value.line
			}
		}
	}
	return entries, nil
}

func (n Node) child(key string, line int, inner *yaml.Node) Node {
	if inner.Kind == yaml.AliasNode {
		inner = inner.Alias
	}
	n.key, n.line, n.node = join(n.key, key), line, inner
	return n
}

// mustBe reports a value of the wrong kind.
func (n Node) mustBe(kind string) error {
	subject, found := n.key, fmt.Sprintf("%.60q", n.Text())
	if subject == "" {
		subject = "the file"
	}
	switch {
	case n.isNull():
		return n.Errorf("%s has no value; it must be %s", subject, kind)
	case n.IsList():
		found = "a list"
	case n.IsMapping():
		found = "a mapping"
	}
	return n.Errorf("%s must be %s, not %s", subject, kind, found)
}

func join(section, key string) string {
	if section == "" || key == "" {
		return section + key
	}
	return section + "." + key
}

// normal returns the spelling by which keys are matched.
func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }
