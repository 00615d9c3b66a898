package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/headway/headway/scenarios"
)

type scenariosCmd struct {
	Name string `arg:"" optional:"" help:"A scenario to print, or a suite to list."`
	jsonFlag
}

type listedScenario struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
	First string `json:"first_case"`
}

func (c *scenariosCmd) Run() error {
	if c.Name != "" && !slices.Contains(scenarios.Suites(), c.Name) {
		return c.printFile()
	}
	var list struct {
		Scenarios []listedScenario `json:"scenarios"`
	}
	rows, total := [][]string{{"scenario", "cases", "first case"}}, 0
	for _, name := range scenarios.BuiltInNames() {
		if !strings.HasPrefix(name, c.Name) {
			continue
		}
		set, err := scenarios.BuiltIn(name)
		if err != nil {
			return err
		}
		first, err := set.Case(0)
		if err != nil {
			return err
		}
		list.Scenarios = append(list.Scenarios, listedScenario{name, set.Len, first.Name})
		rows, total = append(rows, []string{name, fmt.Sprint(set.Len), first.Name}), total+set.Len
	}
	if c.JSON {
		return printJSON(list)
	}
	err := printTable(rows)
	fmt.Fprintf(stdout, "\n%d cases. To start a file of your own: headway scenarios %s > mine.yaml\n", total, list.Scenarios[0].Name)
	return err
}

func (c *scenariosCmd) printFile() error {
	text, err := scenarios.BuiltInText(c.Name)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(struct {
			Name string `json:"name"`
			YAML string `json:"yaml"`
		}{c.Name, string(text)})
	}
	_, err = stdout.Write(text)
	return err
}
