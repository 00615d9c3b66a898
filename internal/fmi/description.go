package fmi

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/headway/headway/internal/charset"
)

// The elements of modelDescription.xml, in either version.
type (
	xmlDescription struct {
		Version      string `xml:"fmiVersion,attr"`
		GUID         string `xml:"guid,attr"`
		Token        string `xml:"instantiationToken,attr"`
		CoSimulation *struct {
			Identifier   string  `xml:"modelIdentifier,attr"`
			Once         bool    `xml:"canBeInstantiatedOnlyOncePerProcess,attr"`
			VariableStep bool    `xml:"canHandleVariableCommunicationStepSize,attr"`
			InternalStep float64 `xml:"fixedInternalStepSize,attr"`
		}
		DefaultExperiment struct {
			Step float64 `xml:"stepSize,attr"`
		}
		Units           []xmlUnit `xml:"UnitDefinitions>Unit"`
		Settings        []Setting `xml:"VendorAnnotations>Tool>HeadwaySettings>Setting"`
		TypeDefinitions xmlList
		ModelVariables  xmlList
	}
	xmlList struct {
		Items []xmlVariable `xml:",any"`
	}
	// An xmlVariable is a variable or a type. FMI 3 names the element for its type,
	// and FMI 2 gives it a child of that name.
	xmlVariable struct {
		Name        string `xml:"name,attr"`
		Ref         uint32 `xml:"valueReference,attr"`
		Causality   string `xml:"causality,attr"`
		Variability string `xml:"variability,attr"`
		XMLName     xml.Name
		xmlAttributes
		Children []xmlChild `xml:",any"`
	}
	xmlChild struct {
		XMLName xml.Name
		Name    string  `xml:"name,attr"`           // of an Alias
		Ref     *uint32 `xml:"valueReference,attr"` // of a Dimension that a variable holds
		xmlAttributes
	}
	xmlAttributes struct {
		Declared string `xml:"declaredType,attr"`
		Unit     string `xml:"unit,attr"`
		Start    string `xml:"start,attr"`
		Min      string `xml:"min,attr"`
		Max      string `xml:"max,attr"`
	}
)

func parseModel(r io.Reader) (Model, error) {
	var d xmlDescription
	decoder := charset.NewXMLDecoder(r)
	if err := decoder.Decode(&d); err != nil {
		line, _ := decoder.InputPos()
		return Model{}, fmt.Errorf("%s:%d: %w", descriptionName, line, err)
	}
	major, _, _ := strings.Cut(d.Version, ".")
	if major != "2" && major != "3" {
		return Model{}, fmt.Errorf("is of FMI version %q; export it as FMI 2 or 3", d.Version)
	}
	cs := d.CoSimulation
	if cs == nil {
		return Model{}, errors.New("does not offer co-simulation; export it as a co-simulation FMU")
	}
	m := Model{
		Version: int(major[0] - '0'), Token: cmp.Or(d.Token, d.GUID), OncePerProcess: cs.Once, Settings: d.Settings, identifier: cs.Identifier,
		step: cmp.Or(cs.InternalStep, d.DefaultExperiment.Step), fixedStep: cs.InternalStep != 0 || !cs.VariableStep,
	}
	if m.step != 0 && !(m.step >= 1e-6 && m.step <= 3600) {
		return m, fmt.Errorf("has a step of %g s, which must be from 1 µs to 1 h", m.step)
	}
	var err error
	m.Variables, err = d.variables()
	return m, err
}

func (d *xmlDescription) variables() (all []Variable, _ error) {
	types, starts, units := map[string]xmlAttributes{}, map[uint32]string{}, defineUnits(d.Units)
	for _, t := range d.TypeDefinitions.Items {
		_, types[t.Name] = t.typed()
	}
	for _, x := range d.ModelVariables.Items {
		starts[x.Ref] = x.Start
	}
	for _, x := range d.ModelVariables.Items {
		kind, own := x.typed()
		if kind == "" || x.Causality != "input" && x.Causality != "output" && x.Causality != "parameter" {
			continue
		}
		declared := types[own.Declared]
		unit := cmp.Or(own.Unit, declared.Unit)
		v := Variable{
			Name: x.Name, Causality: x.Causality, Fixed: x.Variability == "fixed", Type: kind, Ref: x.Ref,
			Unit: cmp.Or(units[unit], ParseUnit(unit)),
		}
		bounds, err := parseValues(cmp.Or(own.Min, declared.Min, "-INF")+" "+cmp.Or(own.Max, declared.Max, "INF"), 2)
		if err != nil {
			return nil, fmt.Errorf("%s: the range of %q %w", descriptionName, x.Name, err)
		}
		v.Min, v.Max = max(bounds[0], ranges[kind][0]), min(bounds[1], ranges[kind][1])
		length, isArray := 1, false
		for _, child := range x.Children {
			switch child.XMLName.Local {
			case "Alias":
				v.Aliases = append(v.Aliases, child.Name)
			case "Dimension":
				if child.Ref != nil {
					child.Start = starts[*child.Ref]
				}
				n, err := strconv.ParseUint(strings.TrimSpace(child.Start), 10, 32)
				if err != nil {
					return nil, fmt.Errorf("%s: variable %q has a dimension of %q", descriptionName, x.Name, child.Start)
				}
				length, isArray = min(length*int(n), maxElements+1), true
			}
		}
		if length > maxElements {
			continue
		}
		if v.Starts, err = parseValues(own.Start, length); err != nil {
			return nil, fmt.Errorf("%s: the start of %q %w", descriptionName, x.Name, err)
		}
		for v.Index = range length {
			if isArray {
				v.Name, v.Aliases = fmt.Sprintf("%s[%d]", x.Name, v.Index+1), nil
			}
			all = append(all, v)
		}
		if len(all) > maxVariables {
			return nil, fmt.Errorf("has over %d inputs, outputs and parameters, which is the limit", maxVariables)
		}
	}
	return all, nil
}

// typed returns the type of a variable, or "" if it holds no number, and the attributes that go with it.
func (x *xmlVariable) typed() (Type, xmlAttributes) {
	name, attributes, enumeration := x.XMLName.Local, x.xmlAttributes, Type("Int64")
	if name == "ScalarVariable" || name == "SimpleType" {
		if len(x.Children) == 0 {
			return "", attributes
		}
		name, attributes, enumeration = x.Children[0].XMLName.Local, x.Children[0].xmlAttributes, "Integer"
	}
	if name == "Enumeration" {
		return enumeration, attributes
	}
	if _, ok := ranges[Type(name)]; ok {
		return Type(name), attributes
	}
	return "", attributes
}

// parseValues reads a list, in which one value may stand for all, and none for zeros.
func parseValues(text string, length int) ([]float64, error) {
	values, words := make([]float64, length), strings.Fields(text)
	if len(words) > 1 && len(words) != length {
		return nil, fmt.Errorf("has %d values, not %d", len(words), length)
	}
	for i := 0; i < length && len(words) > 0; i++ {
		var ok bool
		if values[i], ok = ParseValue(words[i%len(words)]); !ok {
			return nil, fmt.Errorf("has %q, which is no number", words[i%len(words)])
		}
	}
	return values, nil
}

// ParseValue reads a number, or true as 1 and false as 0.
func ParseValue(text string) (float64, bool) {
	switch text {
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil || errors.Is(err, strconv.ErrRange) // tools write the largest double with too few digits
}
