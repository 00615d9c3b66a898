package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/headway/headway/nn"
)

// Field numbers and enumerations in onnx.proto.
const (
	modelIRVersion, modelProducer, modelDoc, modelGraph, modelOpset = 1, 2, 6, 7, 8
	opsetVersion                                                    = 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOpType, nodeAttribute                = 1, 2, 4, 5
	attributeName, attributeInt, attributeType, attributeTypeInt    = 1, 3, 20, 2
	tensorDims, tensorDataType, tensorName, tensorRawData           = 1, 2, 8, 9
	valueName, valueType, typeTensor, typeElement, typeShape        = 1, 2, 1, 1, 2
	shapeDim, dimParam                                              = 1, 2
	dataFloat, dataInt64, dataBool                                  = 1, 7, 9
)

// gather is the operator that takes one column of a batch.
const gather = "Gather"

const onnxDoc = "A Headway policy: features, network and guard. It holds no shield: low_mps2 and high_mps2 must come from one. " +
	"On an empty road gap_m is infinite. Feed holding_next back as holding, which starts at 0."

// A message is an encoded protocol buffer.
type message []byte

func (m message) integer(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

// An onnxGraph collects nodes. Every input and output is a batch of float32.
type onnxGraph struct {
	message
	names map[*expr]string
	count int
}

// WriteONNX writes the features, the network and the guard as one graph.
func (d *Driver) WriteONNX(w io.Writer) error {
	const irVersion, opset = 7, 13 // of ONNX 1.8
	g := onnxGraph{message: message{}.text(graphName, "headway"), names: map[*expr]string{}}
	in := pilotInputs{
		Speed: g.input("ego_speed_mps"), Accel: g.input("ego_accel_mps2"),
		Gap: g.input("gap_m"), LeadSpeed: g.input("lead_speed_mps"), LeadAccel: g.input("lead_accel_mps2"),
		SetSpeed: g.input("set_speed_mps"), TimeGap: g.input("time_gap_s"),
		Low: g.input("low_mps2"), High: g.input("high_mps2"),
		holding: apply(greater, g.input("holding"), number(0.5)),
	}
	in.HasLead = apply(less, in.Gap, number(math.MaxFloat32))
	command, holding := control(in, d.policy, &d.cfg)
	holding = apply(choose, holding, number(1), number(0))

	g.names[command], g.names[holding] = "command_mps2", "holding_next"
	for _, e := range inOrder(command, holding) {
		args := make([]string, len(e.args))
		for i, arg := range e.args {
			args[i] = g.name(arg)
		}
		switch {
		case e.op == network:
			g.names[e] = g.network(args, d.policy.Layers())
		case e.op.onnx == gather:
			g.node(g.name(e), gather, one("axis"), args[0], constant(&g, dataInt64, []int64{int64(e.number)}))
		default:
			g.node(g.name(e), e.op.onnx, nil, args...)
		}
	}
	g.declare(graphOutput, g.names[command])
	g.declare(graphOutput, g.names[holding])

	_, err := w.Write(message{}.integer(modelIRVersion, irVersion).text(modelProducer, "headway").text(modelDoc, onnxDoc).
		bytes(modelGraph, g.message).bytes(modelOpset, message{}.integer(opsetVersion, opset)))
	return err
}

func (g *onnxGraph) input(name string) *expr {
	g.declare(graphInput, name)
	e := &expr{input: name}
	g.names[e] = name
	return e
}

func (g *onnxGraph) declare(field protowire.Number, name string) {
	shape := message{}.bytes(shapeDim, message{}.text(dimParam, "batch"))
	tensor := message{}.integer(typeElement, dataFloat).bytes(typeShape, shape)
	g.message = g.bytes(field, message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor)))
}

func (g *onnxGraph) fresh() string {
	g.count++
	return fmt.Sprint("t", g.count)
}

func (g *onnxGraph) name(e *expr) string {
	switch {
	case g.names[e] != "":
	case !e.constant():
		g.names[e] = g.fresh()
	case e.logical:
		g.names[e] = constant(g, dataBool, []bool{e.number == 1})
	default:
		g.names[e] = constant(g, dataFloat, []float32{float32(e.number)})
	}
	return g.names[e]
}

func constant[T bool | float32 | int64](g *onnxGraph, dataType int, data []T, dims ...int) string {
	name, tensor := g.fresh(), message{}
	for _, size := range dims {
		tensor = tensor.integer(tensorDims, size)
	}
	raw, _ := binary.Append(nil, binary.LittleEndian, data) // fails only for types of no fixed size
	g.message = g.bytes(graphInitializer, tensor.integer(tensorDataType, dataType).text(tensorName, name).bytes(tensorRawData, raw))
	return name
}

// node adds an operation with at most one attribute, and returns its output.
func (g *onnxGraph) node(output, opType string, attribute message, inputs ...string) string {
	node := message{}
	for _, name := range inputs {
		node = node.text(nodeInput, name)
	}
	node = node.text(nodeOutput, output).text(nodeOpType, opType)
	if attribute != nil {
		node = node.bytes(nodeAttribute, attribute)
	}
	g.message = g.bytes(graphNode, node)
	return output
}

// one is an integer attribute with the value 1.
func one(name string) message {
	return message{}.text(attributeName, name).integer(attributeInt, 1).integer(attributeType, attributeTypeInt)
}

func (g *onnxGraph) network(features []string, layers []nn.Layer) string {
	axis := constant(g, dataInt64, []int64{1}, 1)
	for i, name := range features {
		features[i] = g.node(g.fresh(), "Unsqueeze", nil, name, axis)
	}
	x := g.node("features", "Concat", one("axis"), features...)
	for i, l := range layers {
		if i > 0 {
			x = g.node(g.fresh(), "Relu", nil, x)
		}
		weights := constant(g, dataFloat, slices.Concat(l.Weights...), len(l.Weights), len(l.Weights[0]))
		x = g.node(g.fresh(), "Gemm", one("transB"), x, weights, constant(g, dataFloat, l.Bias, len(l.Bias)))
	}
	return x
}
