package openscenario

import (
	"math"
	"strconv"
)

// maxCombinations keeps the results of one file within a gigabyte or so.
const maxCombinations = 1_000_000

// An axis is one factor of a distribution: its values are computed, never stored as a product.
type axis struct {
	count  int
	values func(i int) []assignment
}

// distribute reads a ParameterValueDistribution, and the scenario that it names.
func (f *File) distribute(e element) {
	file := e.only("ScenarioFile", "Deterministic").child("ScenarioFile")
	path := file.link("filepath").String()
	if e.err != nil {
		return
	}
	var err error
	if f.scenario, err = readXML(path, "OpenSCENARIO"); err != nil {
		file.fail("cannot read the scenario: %w", err)
		return
	}
	if _, ok := (element{f.scenario, e.scope}).optional("ParameterValueDistribution"); ok {
		file.fail("ScenarioFile must name a scenario, but %s is a distribution, which would allow a cycle of references", path)
	}

	for factor := range e.child("Deterministic").children() {
		a := readAxis(factor)
		if a.count == 0 {
			factor.fail("%s has no values", factor.name)
		} else if f.count > maxCombinations/a.count {
			factor.fail("the distribution has more than %d combinations; split it", maxCombinations)
		}
		f.axes, f.count = append(f.axes, a), f.count*a.count
	}
}

func readAxis(factor element) axis {
	var sets [][]assignment
	switch kind := factor.choice(); factor.name + "/" + kind.name {
	case "DeterministicSingleParameterDistribution/DistributionRange":
		return readRange(factor.parameterName("parameterName"), kind)
	case "DeterministicSingleParameterDistribution/DistributionSet":
		for e := range kind.only("Element").children() {
			sets = append(sets, []assignment{{factor.parameterName("parameterName"), e.value("value"), factor.node}})
		}
	case "DeterministicMultiParameterDistribution/ValueSetDistribution":
		for set := range kind.only("ParameterValueSet").children() {
			sets = append(sets, set.assignments())
		}
	default:
		kind.fail("%s is not supported in %s", kind.name, factor.name)
	}
	return axis{len(sets), func(i int) []assignment { return sets[i] }}
}

func readRange(name string, e element) axis {
	limits := e.child("Range")
	step, lower := e.between("stepWidth", 1/largest, largest), limits.number("lowerLimit")
	upper := limits.between("upperLimit", lower, largest)
	if e.err != nil {
		return axis{}
	}
	count := min(math.Floor((upper-lower)/step+rounding)+1, maxCombinations+1)
	values := func(i int) []assignment {
		// Twelve decimals make 0.1 + 2 × 0.1 the 0.3 that a constraint may ask for.
		v := textValue(strconv.FormatFloat(lower+float64(i)*step, 'f', 12, 64))
		return []assignment{{name, numberValue(v.number), e.node}}
	}
	const short = 1000 // values; those of a short range recur in many combinations
	if count > short {
		return axis{int(count), values}
	}
	sets := make([][]assignment, int(count))
	for i := range sets {
		sets[i] = values(i)
	}
	return axis{len(sets), func(i int) []assignment { return sets[i] }}
}

// combination shows visit the assignments of combination i. The last axis turns fastest.
func (f *File) combination(i int, visit func(a assignment, varies bool)) {
	stride := f.count
	for _, axis := range f.axes {
		stride /= axis.count
		for _, a := range axis.values(i / stride % axis.count) {
			visit(a, axis.count > 1)
		}
	}
}
