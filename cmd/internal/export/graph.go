package export

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/headway/headway/agent/policy"
	"github.com/headway/headway/cmd/internal/translate"
	"github.com/headway/headway/safety"
)

type node = translate.Node

// The operators that are not traced from Go.
const (
	stack   = "Concat"  // makes columns of its arguments
	gather  = "Gather"  // takes the column that its Number gives
	network = "Network" // the policy's, on a stack of features
)

const commandName = "command_mps2"

// A graph is a policy's step without branches.
type graph struct {
	inputs           []column // but for the hold and the memory
	command, holding *node
	memory           *node // nil if the features keep none
}

// alwaysInputs are those of every graph, with the fields of an observation that they give.
var alwaysInputs = []struct{ name, field string }{
	{"ego_speed_mps", "Speed"}, {"ego_accel_mps2", "Accel"}, {"gap_m", "Gap"}, {"lead_speed_mps", "LeadSpeed"}, {"lead_accel_mps2", "LeadAccel"},
	{"set_speed_mps", "SetSpeed"}, {"time_gap_s", "TimeGap"}, {"low_mps2", "Low"}, {"high_mps2", "High"},
}

// field returns the part of a traced T that a path of field names leads to.
func field[T safety.Observation | policy.Actor](v *translate.Value, names ...string) *translate.Value {
	t := reflect.TypeFor[T]()
	for _, name := range names {
		f, _ := t.FieldByName(name)
		v, t = v.At(f.Index...), f.Type
	}
	return v
}

func scalars(v *translate.Value) (list []*translate.Value) {
	for _, part := range v.Parts {
		list = append(list, scalars(part)...)
	}
	if v.Node != nil {
		list = append(list, v)
	}
	return list
}

// feed sets a scalar from a number, which stands for true above a half.
func feed(v *translate.Value, n *node) {
	if v.Node.Logical {
		n = translate.Apply("Less", &node{Number: 0.5}, n)
	}
	v.Node = n
}

func asNumber(n *node) *node {
	if n.Logical {
		return translate.Where(n, &node{Number: 1}, &node{})
	}
	return n
}

// stacked returns scalars as the columns of a batch. A constant takes its length from the hold's input.
func stacked(values []*translate.Value) *node {
	columns := &node{Op: stack}
	for _, v := range values {
		n := asNumber(v.Node)
		if n.Constant() {
			n = translate.Apply("Add", n, translate.Apply("Mul", &node{Input: "holding"}, &node{}))
		}
		columns.Args = append(columns.Args, n)
	}
	return columns
}

// observation returns one of which every field is an input, and the columns of those inputs.
func observation() (obs *translate.Value, inputs []column) {
	obs = translate.ValueOf(reflect.ValueOf(safety.Observation{}))
	add := func(name string, path []int) {
		feed(obs.At(path...), &node{Input: name})
		inputs = append(inputs, column{name, func(s *step) float64 {
			switch v := reflect.ValueOf(&s.obs).Elem().FieldByIndex(path); {
			case name == "gap_m" && !s.obs.HasLead:
				return math.Inf(1)
			case v.Kind() == reflect.Bool:
				return bit(v.Bool())
			default:
				return v.Convert(reflect.TypeFor[float64]()).Float()
			}
		}})
	}
	for _, in := range alwaysInputs {
		f, _ := reflect.TypeFor[safety.Observation]().FieldByName(in.field)
		add(in.name, f.Index)
	}
	var addRest func(t reflect.Type, prefix string, path []int)
	addRest = func(t reflect.Type, prefix string, path []int) {
		for f := range t.Fields() {
			name, at := prefix+translate.Snake(f.Name), slices.Concat(path, f.Index)
			switch {
			case f.Anonymous:
				addRest(f.Type, prefix, at)
			case f.Type.Kind() == reflect.Struct:
				addRest(f.Type, name+"_", at)
			case obs.At(at...).Node.Constant():
				units := map[string]string{"gap": "_m", "lateral": "_m", "speed": "_mps", "accel": "_mps2", "sent": "_mps2"}
				add(name+units[name[strings.LastIndex(name, "_")+1:]], at)
			}
		}
	}
	addRest(reflect.TypeFor[safety.Observation](), "", nil)
	return obs, inputs
}

// derive replaces the inputs that follow from others, or from the settings.
func (d *Driver) derive(code *translate.Source, obs *translate.Value) error {
	seen := func(name string) *translate.Value { return field[safety.Observation](obs, name) }
	seen("HasLead").Node = translate.Apply("Less", seen("Gap").Node, &node{Number: math.MaxFloat32})
	for _, name := range []string{"Gap", "LeadSpeed", "LeadAccel"} {
		seen(name).Node = translate.Where(seen("HasLead").Node, seen(name).Node, &node{})
	}
	seen("Comfort").Parts = seen("Interval").Parts // with the shield on, its interval may stand for that of comfort
	seen("Step").Node = &node{Number: d.cfg.Vehicle.Step}
	gap, err := code.Trace("safety.Spacing.Gap", translate.ValueOf(reflect.ValueOf(d.cfg.Spacing)), seen("Speed"), seen("TimeGap"))
	if err == nil {
		seen("GapToKeep").Node = gap[0].Node
	}
	return err
}

// command traces one step of an actor, and returns its request within the interval.
func (d *Driver) command(code *translate.Source, actor, obs *translate.Value) (*node, error) {
	if _, err := code.Trace("agent/policy.Actor.See", actor.Pointer(), obs.Pointer()); err != nil {
		return nil, err
	}
	settings := d.policy.Settings()
	raw := &node{Op: network, Args: []*node{stacked(field[policy.Actor](actor, "Features").Parts[:settings.Features.Len()])}}
	output := translate.ValueOf(reflect.ValueOf([policy.MaxOutputs]float32{}))
	for i := range settings.Outputs() {
		output.Parts[i].Node = &node{Op: gather, Args: []*node{raw}, Number: float64(i)}
	}
	request, err := code.Trace("agent/policy.Actor.Act", actor.Pointer(), output.Pointer())
	if err != nil {
		return nil, err
	}
	command, err := code.Trace("safety.Interval.Clamp", field[safety.Observation](obs, "Interval"), request[0])
	if err != nil {
		return nil, err
	}
	return command[0].Node, nil
}

// trace returns the graph of the policy's step. Its memory is whatever in the actor a step
// changes and a later one reads. Beyond [alwaysInputs], it has only the inputs that it uses.
func (d *Driver) trace() (*graph, error) {
	code := source()
	obs, inputs := observation()
	if err := d.derive(code, obs); err != nil {
		return nil, err
	}
	actor := translate.ValueOf(reflect.ValueOf(d.policy.NewFollower().Actor))
	holding, fields := field[policy.Actor](actor, "assist", "holding"), scalars(actor)
	feed(holding, &node{Input: "holding"})

	// A field that the step changes becomes a column of the memory, which may let it change more.
	g, columns, before := new(graph), map[*node]*translate.Value{}, make([]*node, len(fields))
	for i, v := range fields {
		before[i] = v.Node
	}
	for again := true; again; {
		again = false
		for i, v := range fields {
			v.Node = before[i]
		}
		var err error
		if g.command, err = d.command(code, actor, obs); err != nil {
			return nil, err
		}
		for i, v := range fields {
			if v.Node != before[i] && before[i].Constant() {
				if before[i].Number != 0 {
					return nil, errors.New("what a policy's step changes must start at zero, as a graph's memory does")
				}
				column := &node{Op: gather, Args: []*node{{Input: "memory"}}}
				feed(v, column)
				columns[column], before[i], again = v, v.Node, true
			}
		}
	}

	g.holding = asNumber(holding.Node)
	var memory []*translate.Value
	used := map[string]bool{}
	for needed := []*node{g.command, g.holding}; len(needed) > 0; needed = needed[1:] {
		walk(func(n *node) {
			if used[n.Input] = true; columns[n] != nil {
				n.Number, memory, needed = float64(len(memory)), append(memory, columns[n]), append(needed, columns[n].Node)
				delete(columns, n)
			}
		}, needed[0])
	}
	if memory != nil {
		g.memory = stacked(memory)
	}
	for i, in := range inputs {
		if i < len(alwaysInputs) || used[in.Name] {
			g.inputs = append(g.inputs, in)
		}
	}
	return g, nil
}

// walk visits each node that the results need, once, after its arguments.
func walk(visit func(*node), results ...*node) {
	done := map[*node]bool{}
	var descend func([]*node)
	descend = func(nodes []*node) {
		for _, n := range nodes {
			if !done[n] {
				done[n] = true
				descend(n.Args)
				visit(n)
			}
		}
	}
	descend(results)
}
