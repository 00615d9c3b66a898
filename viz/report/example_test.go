package report_test

import (
	"fmt"
	"strings"

	"github.com/headway/headway/viz/report"
)

// Write a page of your own. Save("study.html") would write it to a file.
func Example() {
	page := report.Page{
		Title:    "Time gaps < 1 s",
		Facts:    []report.Fact{report.Count("Collisions", 0)},
		Sections: []report.Section{{Title: "Least gaps", Table: [][]string{{"time gap", "least gap"}, {"0.8 s", "2.4 m"}}}},
	}
	var html strings.Builder
	err := page.Write(&html)
	fmt.Println(strings.Contains(html.String(), "<h1>Time gaps &lt; 1 s</h1>"), err)
	// Output: true <nil>
}
