package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/headway/headway/agent"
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
	shapeDim, dimValue, dimParam                                    = 1, 1, 2
	dataFloat, dataInt64, dataBool                                  = 1, 7, 9
)

const onnxDoc = "A Headway policy: features, network and guard. It holds no shield: low_mps2 and high_mps2 must come from one. " +
	"On an empty road gap_m is infinite. Feed holding_next back as holding, and any memory_next as memory; both start at 0."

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
	count int
}

// WriteONNX writes the features, the hold, the network and the guard as one graph.
func (d *Driver) WriteONNX(w io.Writer) error {
	const irVersion, opset = 7, 13 // of ONNX 1.8
	step, err := d.trace()
	if err != nil {
		return err
	}
	g := &onnxGraph{message: message{}.text(graphName, "headway")}
	for _, in := range step.inputs {
		g.declare(graphInput, in.Name)
	}
	g.declare(graphInput, "holding")
	results, outputs := []*node{step.command, step.holding}, []string{commandName, "holding_next"}
	g.declare(graphOutput, outputs[0])
	g.declare(graphOutput, outputs[1])
	if step.memory != nil {
		results, outputs = append(results, step.memory), append(outputs, "memory_next")
		g.declare(graphInput, "memory", len(step.memory.Args))
		g.declare(graphOutput, outputs[2], len(step.memory.Args))
	}

	names := map[*node]string{}
	walk(func(n *node) {
		args := make([]string, len(n.Args))
		for i, arg := range n.Args {
			args[i] = names[arg]
		}
		names[n] = g.operation(n, args, d.policy)
	}, results...)
	for i, n := range results {
		g.node(outputs[i], "Identity", nil, names[n])
	}
	_, err = w.Write(message{}.integer(modelIRVersion, irVersion).text(modelProducer, "headway").text(modelDoc, onnxDoc).
		bytes(modelGraph, g.message).bytes(modelOpset, message{}.integer(opsetVersion, opset)))
	return err
}

// operation adds a node whose arguments have the given names, and returns its own.
func (g *onnxGraph) operation(n *node, args []string, p *agent.Policy) string {
	switch {
	case n.Input != "":
		return n.Input
	case n.Constant() && n.Logical:
		return constant(g, dataBool, []bool{n.Number == 1})
	case n.Constant():
		return constant(g, dataFloat, []float32{float32(n.Number)})
	case n.Op == network:
		return g.network(args[0], p.Layers())
	case n.Op == gather:
		return g.node(g.fresh(), gather, one("axis"), args[0], constant(g, dataInt64, []int64{int64(n.Number)}))
	case n.Op == stack:
		axis := constant(g, dataInt64, []int64{1}, 1)
		for i, name := range args {
			args[i] = g.node(g.fresh(), "Unsqueeze", nil, name, axis)
		}
		return g.node(g.fresh(), stack, one("axis"), args...)
	}
	return g.node(g.fresh(), n.Op, nil, args...)
}

// declare adds an input or an output, with any dimensions after that of the batch.
func (g *onnxGraph) declare(field protowire.Number, name string, dims ...int) {
	shape := message{}.bytes(shapeDim, message{}.text(dimParam, "batch"))
	for _, size := range dims {
		shape = shape.bytes(shapeDim, message{}.integer(dimValue, size))
	}
	tensor := message{}.integer(typeElement, dataFloat).bytes(typeShape, shape)
	g.message = g.bytes(field, message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor)))
}

func (g *onnxGraph) fresh() string {
	g.count++
	return fmt.Sprint("t", g.count)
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

func (g *onnxGraph) network(x string, layers []nn.Layer) string {
	for i, l := range layers {
		if i > 0 {
			x = g.node(g.fresh(), "Relu", nil, x)
		}
		weights := constant(g, dataFloat, slices.Concat(l.Weights...), len(l.Weights), len(l.Weights[0]))
		x = g.node(g.fresh(), "Gemm", one("transB"), x, weights, constant(g, dataFloat, l.Bias, len(l.Bias)))
	}
	return x
}
