package openscenario

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/headway/headway/internal/charset"
)

const (
	maxFileSize = 64 << 20 // bytes
	maxDepth    = 64       // of nested elements
)

// A node is an XML element and its place. Nodes never change, so threads share them.
type node struct {
	name       string
	file       string
	line       int
	attributes []attribute
	nodes      []*node
}

type attribute struct {
	name       string
	value                  // as written
	expression *expression // if the text is one
}

func (n *node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", n.file, n.line, fmt.Errorf(format, args...))
}

// readXML returns the root of a file, which must have the given name.
func readXML(path, root string) (*node, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MB", path, maxFileSize>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parseXML(path, file, root)
}

func parseXML(file string, source io.Reader, root string) (*node, error) {
	decoder := charset.NewXMLDecoder(source)
	document := &node{file: file, line: 1}
	open := []*node{document}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		parent := open[len(open)-1]
		if e, ok := errors.AsType[*xml.SyntaxError](err); ok {
			if strings.HasPrefix(e.Msg, "unexpected EOF") && parent != document {
				return nil, fmt.Errorf("%s:%d: the file is cut short: it ends inside the %s of line %d", file, e.Line, parent.name, parent.line)
			}
			return nil, fmt.Errorf("%s:%d: bad XML: %s", file, e.Line, e.Msg)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, line, err)
		}

		switch token := token.(type) {
		case xml.StartElement:
			n := &node{name: token.Name.Local, file: file, line: line}
			if len(open) > maxDepth {
				return nil, n.errorf("elements are nested more than %d deep", maxDepth)
			}
			for _, a := range token.Attr {
				text := strings.TrimSpace(a.Value)
				n.attributes = append(n.attributes, attribute{a.Name.Local, textValue(text), newExpression(text)})
			}
			parent.nodes, open = append(parent.nodes, n), append(open, n)
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
	if len(document.nodes) != 1 || document.nodes[0].name != root {
		return nil, document.errorf("the file must hold one <%s> element", root)
	}
	return document.nodes[0], nil
}
