package main

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/headway/headway/agent"
	"github.com/headway/headway/cmd/internal/cli"
	"github.com/headway/headway/cmd/internal/fit"
	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/viz/plots"
)

type fitCmd struct {
	Log     string      `arg:"" help:"CSV file of a drive: time_s, ego_speed_mps, command_mps2 and, if there are any, ego_accel_mps2, gap_m and lead_speed_mps."`
	Out     string      `writes:"yaml,yml" help:"Write the car to this file, for --config." placeholder:"FILE.yaml"`
	Plot    plotFile    `writes:"png,svg,pdf" help:"Plot the model against the log: .png, .svg or .pdf." placeholder:"FILE"`
	Preset  *string     `enum:"default,paper,realistic" help:"Named settings that --config starts from: ${enum}." placeholder:"P"`
	Config  string      `once:"put the settings in one file" help:"Settings that a log cannot show, such as full braking. Those that it can show are checked against it." placeholder:"FILE"`
	Columns fit.Columns `once:"join the lists with a comma" help:"The log's columns, where their names do not tell: time=t:ms,speed=v:km/h,accel=ax:g,command=u,gap=d,lead_speed=vl." placeholder:"ROLE=NAME,..."`
	jsonFlag
}

type fitReport struct {
	Settings fit.Settings `json:"settings"`
	*fit.Result
}

func (c *fitCmd) Run() error {
	given, err := cli.SettingsFlags{Preset: c.Preset, Config: c.Config}.Resolve(agent.DefaultConfig())
	if err != nil {
		return err
	}
	// A fit makes much garbage that holds no pointers, so it is cheap to collect early.
	debug.SetGCPercent(25)
	log, err := fit.Open(c.Log, c.Columns)
	if err != nil {
		return err
	}
	cli.Tell(log.Notes)
	var report fitReport
	if report.Result, err = fit.Fit(log, given.Config); err != nil {
		return fmt.Errorf("%s: %w", c.Log, err)
	}
	if report.Settings, err = report.Result.Settings(given); err != nil {
		return err
	}
	if c.Out != "" {
		if err := atomicfile.WriteBytes(c.Out, report.Settings); err != nil {
			return err
		}
	}
	if err := c.Plot.save(func() plots.Figure { return report.Plot(filepath.Base(c.Log)) }); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(report)
	}
	return c.print(report.Result)
}

func (c *fitCmd) print(r *fit.Result) error {
	rows := [][]string{{fmt.Sprintf("From %.0f s of driving:", r.Driving)}}
	add := func(findings []fit.Finding) {
		for _, f := range findings {
			rows = append(rows, []string{"  " + f.Key, fmt.Sprint(f.Value, " ", f.Unit), f.Basis})
		}
	}
	add(r.Findings)
	rows = append(rows, nil, []string{"The log cannot show these, which come from --config or are the defaults:"})
	add(r.Assumed)
	if len(r.Breaches) > 0 {
		rows = append(rows, nil, []string{"The log breaks these of the given settings:"})
	} else if r.Checked {
		rows = append(rows, nil, []string{"The log breaks none of the given settings."})
	}
	for _, b := range r.Breaches {
		rows = append(rows, []string{"  " + b.Key, b.Evidence + times(b.When)})
	}
	if err := printTable(rows); err != nil {
		return err
	}
	fmt.Fprintf(stdout, "\n%s\n", strings.Join(r.Notes, "\n"))
	if c.Out != "" {
		fmt.Fprintf(stdout, "\nWrote %s. To see what it allows: headway car --config %s\n", c.Out, shellPath(c.Out))
	}
	return nil
}

// times lists the first few spans.
func times(spans []fit.Span) string {
	const most = 4
	var texts []string
	for _, s := range spans[:min(len(spans), most)] {
		texts = append(texts, fmt.Sprintf("%.1f to %.1f s", s.From, s.To))
	}
	if len(spans) > most {
		texts = append(texts, fmt.Sprintf("and %d more times", len(spans)-most))
	}
	if texts == nil {
		return ""
	}
	return ": " + strings.Join(texts, ", ")
}
