package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/envelope"
	"github.com/headway/headway/internal/check"
	"github.com/headway/headway/scenarios"
)

type carCmd struct {
	Preset *string           `enum:"default,paper,realistic" help:"Named settings: ${enum}." placeholder:"P"`
	Config string            `once:"put the settings in one file" help:"YAML file of settings, which win over the preset's." placeholder:"FILE"`
	Speeds []scenarios.Speed `help:"Speeds to report: m/s, or as in 50km/h,100km/h (default: every 5 m/s)." placeholder:"SPEED"`
	jsonFlag
}

func (c *carCmd) Run() error {
	cfg, err := cli.SettingsFlags{Preset: c.Preset, Config: c.Config}.Resolve(agent.DefaultConfig())
	if err != nil {
		return err
	}
	if !cfg.Guarantees() {
		return errors.New("these settings guarantee no gap: the shield must be on, with the lead model worst-case")
	}
	var speeds []float64
	for _, speed := range c.Speeds {
		if err := check.Range("--speeds, in m/s,", speed, 0, 70); err != nil {
			return err
		}
		speeds = append(speeds, float64(speed))
	}
	e, err := envelope.New(cfg.Safety(), speeds)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(e)
	}
	return printEnvelope(e, cfg.Shield.SensorRange)
}

func printEnvelope(e envelope.Envelope, sensorRange float64) error {
	top := "none: the sensor's range has no limit"
	if e.TopSpeed.Exists() {
		top = fmt.Sprintf("%.1f m/s (%.0f km/h), to stop within the sensor's %g m", e.TopSpeed, 3.6*e.TopSpeed, sensorRange)
	}
	rows := [][]string{
		{"top speed", top},
		{"surest full braking", fmt.Sprintf("%.1f m/s²", e.FullBraking)},
		{"a new lead may brake at", fmt.Sprintf("%.1f m/s²", e.CutInBraking)},
		nil,
	}
	line := func(label string, cell func(i int, g envelope.Gap) string, last string) {
		row := []string{label}
		for i, g := range e.ShortestGaps {
			row = append(row, cell(i, g))
		}
		rows = append(rows, append(row, last))
	}
	line("speed, m/s", func(_ int, g envelope.Gap) string { return fmt.Sprintf("%.3g", g.Speed) }, "")
	line("speed, km/h", func(_ int, g envelope.Gap) string { return fmt.Sprintf("%.0f", 3.6*g.Speed) }, "")
	line("shortest gap, m", func(_ int, g envelope.Gap) string { return fmt.Sprintf("%.1f", g.Gap) }, "")
	line("least time gap setting that holds, s", func(_ int, g envelope.Gap) string { return g.TimeGap.Text("%.2f") }, "")

	const negligible = 0.05 // m or m/s
	costs := slices.DeleteFunc(e.Costs, func(c envelope.Cost) bool { return slices.Max(c.Gaps) < negligible && !(c.TopSpeed >= negligible) })
	if blank := func(int, envelope.Gap) string { return "" }; len(costs) > 0 {
		line("", blank, "")
		line("gap gained without each, m", blank, "and top speed")
	}
	for _, c := range costs {
		line("  "+c.Key, func(i int, _ envelope.Gap) string { return fmt.Sprintf("%.1f", c.Gaps[i]) }, c.TopSpeed.Text("%.1f m/s"))
	}
	return printTable(rows)
}
