package external

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/headway/headway/agent/external/internal/message"
	"github.com/headway/headway/internal/fmi"
	"github.com/headway/headway/internal/spelling"
)

// Bind binds the variables of FMUs that have no controllers yet, as --signals does:
// "gap_m=Range,ego_speed_mps=V:km/h,Enable=1". Each FMU takes the entries that name
// its variables. The notes tell of inputs that are left at their start values.
func Bind(signals string, fmus ...*FMU) (notes []string, err error) {
	entries, err := parseEntries(signals)
	if err != nil {
		return nil, fmt.Errorf("--signals: %w", err)
	}
	for _, f := range fmus {
		own := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
			has := func(f *FMU) bool { return find(f.archive.Variables, e.variable) != nil }
			return !has(f) && slices.ContainsFunc(fmus, has)
		})
		if f.binding, err = bind(&f.archive.Model, own); err != nil {
			return nil, fmt.Errorf("%s: %w", f.file, err)
		}
		if unbound := f.binding.unbound; len(unbound) > 0 {
			notes = append(notes, fmt.Sprintf("%s: inputs that keep their start values, unless --signals binds them: %s", f.file, list(unbound)))
		}
	}
	return notes, nil
}

// An entry gives a variable a signal or, if that is "", a constant.
type entry struct {
	variable     string
	signal, unit string
	constant     float64
}

// entryPattern finds the entries between commas, which also separate the indices in "u[1,2]".
var entryPattern = regexp.MustCompile(`(?:\[[^\]]*\]|[^,])+`)

func parseEntries(text string) (entries []entry, _ error) {
	names := []string{outputSignal}
	for _, signal := range fmuSignals() {
		names = append(names, signal.Name)
	}
	for _, item := range entryPattern.FindAllString(strings.TrimSpace(text), -1) {
		left, right, ok := strings.Cut(item, "=")
		left, right = strings.TrimSpace(left), strings.TrimSpace(right)
		constant, isConstant := fmi.ParseValue(right)
		switch {
		case !ok || left == "" || right == "" || math.IsNaN(constant):
			return nil, fmt.Errorf("%q is neither SIGNAL=VARIABLE, as in gap_m=Range, nor VARIABLE=NUMBER", item)
		case isConstant:
			entries = append(entries, entry{variable: left, constant: constant})
		case !slices.Contains(names, left) && slices.Contains(names, right):
			return nil, fmt.Errorf("in %q the signal comes first: %s=%s", item, right, left)
		case !slices.Contains(names, left):
			return nil, fmt.Errorf("unknown signal %q%s", left, suggest(left, names))
		default:
			variable, unit, _ := strings.Cut(right, ":")
			entries = append(entries, entry{variable: variable, signal: left, unit: unit})
		}
	}
	return entries, nil
}

// A binding says how the signals of a step become an FMU's inputs, and its output a request.
type binding struct {
	plan    fmi.Plan // only its groups are filled in
	inputs  []input  // in the order of the groups
	output  fmi.Unit
	unbound []string
	report  bool // it takes the sensor's own report
}

// An input is the source of one value.
type input struct {
	signal   func(*message.Situation) float64 // nil for a constant
	constant float64
	unit     fmi.Unit
	min, max float64
	whole    bool
}

func (in *input) value(s *message.Situation) float64 {
	if in.signal == nil {
		return in.constant
	}
	v := min(max((in.signal(s)-in.unit.Offset)/in.unit.Factor, in.min), in.max)
	if in.whole {
		return math.Round(v)
	}
	return v
}

func bind(model *fmi.Model, entries []entry) (*binding, error) {
	signals := map[string]func(*message.Situation) float64{}
	for _, signal := range fmuSignals() {
		signals[signal.Name] = signal.Value
	}
	chosen, err := choose(model.Variables, entries)
	if err != nil {
		return nil, err
	}
	outputChosen := slices.ContainsFunc(entries, func(e entry) bool { return e.signal == outputSignal })

	b, inputs := &binding{}, map[*fmi.Variable]input{}
	var outputs []string
	for i := range model.Variables {
		v := &model.Variables[i]
		e, ok := chosen[v]
		for _, name := range slices.Concat([]string{v.Name}, v.Aliases) {
			fits := signals[name] != nil
			if v.Causality == "output" {
				fits = name == outputSignal && !outputChosen
			}
			if fits && !ok {
				e, ok = entry{signal: name}, true
			}
		}
		switch {
		case !ok && v.Causality == "input":
			b.unbound = append(b.unbound, v.Name)
		case !ok && v.Causality == "output":
			outputs = append(outputs, v.Name)
		case !ok:
		case e.signal == outputSignal:
			b.plan.Output, b.plan.OutputIndex = fmi.Group{Type: v.Type, Refs: []uint32{v.Ref}, Len: len(v.Starts)}, v.Index
			b.output, err = conversion(e.signal, v, e.unit)
		case e.signal == "":
			inputs[v] = input{constant: e.constant}
		default:
			in := input{signal: signals[e.signal], min: v.Min, max: v.Max, whole: v.Type.Whole()}
			in.unit, err = conversion(e.signal, v, e.unit)
			inputs[v], b.report = in, b.report || ofReport(e.signal)
		}
		if err != nil {
			return nil, err
		}
	}
	b.group(model.Variables, inputs)

	var faults []string
	if !slices.ContainsFunc(b.inputs, func(in input) bool { return in.signal != nil }) && len(b.unbound) > 0 {
		faults = append(faults, "no input has the name of a signal; its inputs are "+list(b.unbound))
	}
	if b.plan.Output.Len == 0 {
		faults = append(faults, fmt.Sprintf("no output is named %s; its outputs are %s", outputSignal, cmp.Or(list(outputs), "none")))
	}
	if len(faults) > 0 {
		return nil, errors.New(strings.Join(faults, ", and ") + ". Bind them as in --signals gap_m=Range,ego_speed_mps=Speed,accel_mps2=Command")
	}
	return b, nil
}

// choose returns the entry of each variable that one names.
func choose(variables []fmi.Variable, entries []entry) (map[*fmi.Variable]entry, error) {
	chosen, hasOutput := map[*fmi.Variable]entry{}, false
	for _, e := range entries {
		v, isOutput := find(variables, e.variable), e.signal == outputSignal
		_, again := chosen[v]
		switch {
		case v == nil:
			var names []string
			for _, v := range variables {
				names = append(names, v.Name)
			}
			return nil, fmt.Errorf("has no input, output or parameter %q%s", e.variable, suggest(e.variable, names))
		case again:
			return nil, fmt.Errorf("--signals binds %q twice", v.Name)
		case isOutput && hasOutput:
			return nil, fmt.Errorf("--signals binds %s twice", outputSignal)
		case isOutput != (v.Causality == "output"):
			return nil, fmt.Errorf("cannot bind the %s %q to %s", v.Causality, v.Name, cmp.Or(e.signal, "a number"))
		case e.signal == "" && (e.constant < v.Min || e.constant > v.Max || v.Type.Whole() && e.constant != math.Round(e.constant)):
			return nil, fmt.Errorf("%q cannot be %g: it is of type %s, from %g to %g", v.Name, e.constant, v.Type, v.Min, v.Max)
		}
		chosen[v], hasOutput = e, hasOutput || isOutput
	}
	return chosen, nil
}

// group orders the inputs so that one call sets all of a type. An array is set
// whole, with the start values of the elements that are not bound.
func (b *binding) group(variables []fmi.Variable, inputs map[*fmi.Variable]input) {
	var members [][]input
	for first := 0; first < len(variables); first += len(variables[first].Starts) {
		v := &variables[first]
		elements, bound := make([]input, len(v.Starts)), false
		for i, start := range v.Starts {
			in, ok := inputs[&variables[first+i]]
			if !ok {
				in.constant = start
			}
			elements[i], bound = in, bound || ok
		}
		if !bound {
			continue
		}
		g := slices.IndexFunc(b.plan.Inputs, func(g fmi.Group) bool { return g.Type == v.Type && g.Fixed == v.Fixed })
		if g < 0 {
			g, b.plan.Inputs, members = len(members), append(b.plan.Inputs, fmi.Group{Type: v.Type, Fixed: v.Fixed}), append(members, nil)
		}
		group := &b.plan.Inputs[g]
		group.Refs, group.Len, members[g] = append(group.Refs, v.Ref), group.Len+len(elements), append(members[g], elements...)
	}
	b.inputs = slices.Concat(members...)
}

func find(variables []fmi.Variable, name string) *fmi.Variable {
	if i := slices.IndexFunc(variables, func(v fmi.Variable) bool { return v.Name == name || slices.Contains(v.Aliases, name) }); i >= 0 {
		return &variables[i]
	}
	return nil
}

// suggest ends a message about an unknown name.
func suggest(word string, names []string) string {
	return cmp.Or(spelling.Hint(word, names), "; there are "+cmp.Or(list(names), "none"))
}

// list quotes the first few names.
func list(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprint("and ", len(names)-most, " more"))
	}
	return strings.Join(quoted, ", ")
}
