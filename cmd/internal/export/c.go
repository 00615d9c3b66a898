package export

import (
	"cmp"
	"embed"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/headway/headway/internal/atomicfile"
	"github.com/headway/headway/nn"
	"github.com/headway/headway/safety"
	"github.com/headway/headway/scenarios"
)

//go:embed c
var cFiles embed.FS

// builtInVectors are the scenarios that the test program carries. Between them
// they reach every mode, an empty road and the standstill hold.
var builtInVectors = []string{"everyday/brake-and-cut-in", "everyday/hard-braking", "ncap/cut-in", "ncap/cut-out"}

// cSource is what the templates under c/ are filled with.
type cSource struct {
	Step, DeadSteps, DelaySteps string
	Settings, Constants         map[string]string // macros
	Layers                      []nn.Layer
	Outputs                     int
	Control                     []string // statements
	Columns                     []string
	Vectors                     [][]string
}

// WriteC writes the policy, its shield and a test program into a directory.
func (d *Driver) WriteC(dir string) error {
	source, err := d.cSource()
	if err != nil {
		return err
	}
	files := template.Must(template.New("").Funcs(template.FuncMap{
		"join": strings.Join, "upper": strings.ToUpper, "floats": floats, "transpose": transpose,
	}).ParseFS(cFiles, "c/*"))
	var group []atomicfile.File
	for _, file := range files.Templates() {
		group = append(group, atomicfile.File{
			Path: filepath.Join(dir, file.Name()), Write: func(w io.Writer) error { return file.Execute(w, source) },
		})
	}
	return atomicfile.WriteGroup(group...)
}

func (d *Driver) cSource() (*cSource, error) {
	car, flaws := d.cfg.Flaws.Gripping(d.cfg.Vehicle), d.cfg.Flaws
	s := &cSource{
		Step:      double(car.Step),
		DeadSteps: strconv.Itoa(car.Steps(flaws.DeadTime)), DelaySteps: strconv.Itoa(car.Steps(flaws.SensorDelay)),
		Settings: map[string]string{
			"FLAWED":     strconv.FormatBool(d.flawed()),
			"FLAWS_PULL": double(flaws.Pull()), "FLAWS_BLIND_TIME": double(flaws.SensorDelay+flaws.Dropout+flaws.DeadTime),
		},
		Constants: map[string]string{},
		Layers:    d.policy.Layers(),
		Control:   d.cControl(),
		Columns:   names(cColumns),
	}
	s.Outputs = len(s.Layers[len(s.Layers)-1].Bias)
	define(s.Settings, "VEHICLE", reflect.ValueOf(car))
	define(s.Settings, "SHIELD", reflect.ValueOf(d.cfg.Shield))
	define(s.Settings, "FLAWS", reflect.ValueOf(flaws))
	delete(s.Settings, "FLAWS_GRIP") // the car's limits have it
	capital := regexp.MustCompile("[A-Z]")
	for name, v := range shieldConstants {
		s.Constants[strings.ToUpper(capital.ReplaceAllString(name, "_$0"))] = double(v)
	}

	cases, err := scenarios.BuiltIn(builtInVectors...)
	if err != nil {
		return nil, err
	}
	return s, d.drive(cases, func(at *step) { s.Vectors = append(s.Vectors, cells(cColumns, at)) })
}

// define adds a macro for each setting, named after its key.
func define(macros map[string]string, name string, v reflect.Value) {
	switch setting := v.Interface().(type) {
	case float64:
		macros[name] = double(setting)
	case bool:
		macros[name] = strconv.FormatBool(setting)
	case safety.LeadModel:
		macros[name+"_IS_CONSTANT"] = strconv.FormatBool(setting == safety.Constant)
	default:
		for field, value := range v.Fields() {
			define(macros, name+"_"+strings.ToUpper(field.Tag.Get("yaml")), value)
		}
	}
}

// cControl returns the body of headway_control.
func (d *Driver) cControl() (statements []string) {
	command, holding := control(pilotInputs{
		Speed: &expr{input: "x->speed"}, Accel: &expr{input: "x->accel"}, SetSpeed: &expr{input: "x->set_speed"},
		HasLead: &expr{input: "x->has_lead", logical: true}, Gap: &expr{input: "x->gap"},
		LeadSpeed: &expr{input: "x->lead_speed"}, LeadAccel: &expr{input: "x->lead_accel"},
		TimeGap: &expr{input: "time_gap"}, Low: &expr{input: "safe.low"}, High: &expr{input: "safe.high"},
		holding: &expr{input: "*holding", logical: true},
	}, d.policy, &d.cfg)

	variables := map[*expr]string{}
	for i, e := range inOrder(command, holding) {
		args := make([]string, len(e.args))
		for j, arg := range e.args {
			args[j] = cmp.Or(variables[arg], arg.input, double(arg.number))
		}
		kind, value := "double", e.op.c
		if e.logical {
			kind = "bool"
		}
		if e.op == network {
			kind, value = "outputs", "network((const float[]){(float)"+strings.Join(args, ", (float)")+"})"
		}
		for _, arg := range args {
			value = strings.Replace(value, "%s", arg, 1)
		}
		variables[e] = fmt.Sprint("t", i)
		statements = append(statements, fmt.Sprintf("const %s %s = %s;", kind, variables[e], value))
	}
	return append(statements, "*holding = "+variables[holding]+";", "return "+variables[command]+";")
}

// literal returns the shortest floating constant that C reads back as v.
func literal(v float64, bits int) string {
	text := strconv.FormatFloat(v, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func double(v float64) string {
	if v < 0 {
		return "(" + literal(v, 64) + ")"
	}
	return literal(v, 64)
}

func floats(values []float32) string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = literal(float64(v), 32) + "f"
	}
	return strings.Join(list, ", ")
}

// transpose returns the weights by input, over which a compiler can vectorise.
func transpose(rows [][]float32) [][]float32 {
	columns := make([][]float32, len(rows[0]))
	for _, row := range rows {
		for i, w := range row {
			columns[i] = append(columns[i], w)
		}
	}
	return columns
}
