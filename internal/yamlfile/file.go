// Package yamlfile reads YAML files strictly into structs that already hold
// their defaults. Every fault is reported as "file:line: cause".
//
// Keys, and values of a named string type, may have any letter case. In a key "-"
// stands for "_", and a dotted key such as "shield.min_gap" reaches into a section.
// Beside yaml, three tags count:
//
//	jsonschema:"required"            the key must be given
//	synonyms:"lane,y: It is in m."   the error for such a key names this one, and adds any note
//	retired:"old_key,other_key"      on a blank field: keys that are dropped, with a note
package yamlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
)

// Limits of one file.
const (
	maxBytes  = 4 << 20
	maxDepth  = 32
	maxValues = 1_000_000 // with every alias written out
)

// Load reads the file over the defaults in *into, validates the result, and
// returns its [Node.Notes].
func Load[T interface{ Validate() error }](path string, into *T) (notes []string, err error) {
	root, err := Read(path)
	if err != nil {
		return nil, err
	}
	if err := root.Decode(into); err != nil {
		return nil, err
	}
	return root.Notes(), root.Locate((*into).Validate())
}

// Read parses the file at path.
func Read(path string) (Node, error) {
	data, err := readAtMost(path, maxBytes+1)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return Node{}, fmt.Errorf("%s: %w", path, e.Err)
	}
	return Parse(path, data)
}

func readAtMost(path string, size int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

// Parse parses one YAML document, which errors call by the file name.
func Parse(file string, data []byte) (Node, error) {
	root := Node{file: file, line: 1, dropped: new(sync.Map)}
	if len(data) > maxBytes {
		return Node{}, root.Errorf("the file is larger than the limit of %d MB", maxBytes>>20)
	}
	loader, err := yaml.NewLoader(bytes.NewReader(data), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(maxDepth))))
	if err != nil {
		return Node{}, err
	}
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case errors.Is(err, io.EOF) && root.IsZero():
			return Node{}, root.Errorf("the file is empty")
		case errors.Is(err, io.EOF):
			budget := maxValues
			return root, root.measure(0, &budget)
		case err != nil:
			return Node{}, root.syntaxError(err, data)
		}
		next := root.child("", document.Content[0].Line, document.Content[0])
		if next.isNull() { // a stray "---"
			continue
		}
		if !root.IsZero() {
			return Node{}, next.Errorf("a second document starts here; give each a file of its own")
		}
		root = next
	}
}

// syntaxError words the parser's error, or names a slip that it describes badly.
func (n Node) syntaxError(err error, data []byte) error {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return n.Errorf("not valid YAML: %v", err)
	}
	n.line = cmp.Or(e.Mark.Line, e.ContextMark.Line, 1)
	lines := strings.Split(string(data), "\n")
	if strings.Contains(e.Message, "UTF-8") { // such an error has no line
		n.line = 1 + max(0, slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }))
		return n.Errorf("the text is not UTF-8; save the file in that encoding")
	}
	for i, line := range lines[:min(n.line, len(lines))] {
		switch n := (Node{file: n.file, line: i + 1}); {
		case strings.Contains(line, ":\u00a0"):
			return n.Errorf("not valid YAML: a colon is followed by a no-break space; type an ordinary one")
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && n.line == e.Mark.Line:
			return n.Errorf("not valid YAML: the line is indented with a tab; use spaces")
		case strings.HasPrefix(line, "```"):
			return n.Errorf("not valid YAML: remove the ``` that came with the text")
		}
	}
	if e.ContextMsg != "" && e.ContextMark.Line != n.line {
		return n.Errorf("not valid YAML: %s, %s that starts on line %d", e.Message, e.ContextMsg, e.ContextMark.Line)
	}
	return n.Errorf("not valid YAML: %s", e.Message)
}

// measure refuses what aliases would blow up or loop, so that no other walk need care.
func (n Node) measure(depth int, budget *int) error {
	if *budget--; *budget < 0 {
		return n.Errorf("with its aliases written out, the file holds more than %d values", maxValues)
	}
	if depth > maxDepth {
		return n.Errorf("values are nested more than %d deep", maxDepth)
	}
	for _, inner := range n.node.Content {
		if err := n.child("", inner.Line, inner).measure(depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}
