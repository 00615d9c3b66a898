package report

import (
	_ "embed" // for the template
	"html/template"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/viz/plots"
)

// A Page is a report.
type Page struct {
	Title    string
	Subtitle string
	Facts    []Fact // the headline figures
	Sections []Section
}

// A Tone says whether something is good or bad news. Its zero value says neither.
type Tone string

// The tones.
const (
	Good Tone = "good"
	Bad  Tone = "bad"
)

// A Fact is one figure, in large type.
type Fact struct {
	Label, Value string
	Tone         Tone
}

// A Section has a title and any of the other parts, which show in this order.
type Section struct {
	Title  string
	Tone   Tone
	Folded bool // it shows only its title until it is clicked
	Text   string
	Points []string
	Plot   Plot
	Table  [][]string // the first row is of headings
	Code   string
	Parts  []Section
}

// A Plot is a figure, drawn for a page. Its zero value is no plot.
type Plot struct{ svg string }

// Draw draws a figure.
func Draw(f plots.Figure) Plot {
	var file strings.Builder
	_ = f.Write(&file, plots.SVG)                   // a Builder never fails
	_, svg, _ := strings.Cut(file.String(), "<svg") // a page has no place for the XML prologue
	return Plot{"<svg" + svg}
}

//go:embed page.html
var pageHTML string

var pageTemplate = sync.OnceValue(func() *template.Template {
	// Only Draw makes a Plot, and the SVG writer escapes all text.
	trusted := template.FuncMap{"svg": func(p Plot) template.HTML { return template.HTML(p.svg) }}
	return template.Must(template.New("page").Funcs(trusted).Parse(pageHTML))
})

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return pageTemplate().Execute(w, p) }

// Save writes the page to a file, atomically.
func (p Page) Save(path string) error { return atomicfile.Write(path, p.Write) }

// Count returns a fact that is good if it is zero, and otherwise bad.
func Count(label string, n int) Fact {
	if n > 0 {
		return Fact{label, strconv.Itoa(n), Bad}
	}
	return Fact{label, "0", Good}
}
