"""Drive with an ONNX network, by onnxruntime.

One that maps physical signals to an acceleration:
    headway test --controller "exec:python -m headway.onnx MODEL.onnx --inputs ego_speed_mps,lead_speed_mps,gap_m"
One that maps the observations of Headway-v0 to an action:
    headway test --controller "agent:python -m headway.onnx MODEL.onnx"
"""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import ArrayLike

from headway.controller import Situation, serve, serve_agent

SIGNALS = [*(key for key in Situation.__annotations__ if key != "objects"), "has_lead", "relative_speed_mps"]
"""What a network's inputs can be. The relative speed is the lead's less the ego's."""

_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}


def _runnable(path: str | Path) -> bytes:
    """Read a model. One from before opset 7, as MATLAB wrote them, is converted for onnxruntime."""
    oldest = 7
    model = onnx.load(path)
    if any(used.domain in ("", "ai.onnx") and used.version < oldest for used in model.opset_import):
        # Such files give Gemm the shape of an image, and declare its output as one too.
        nodes = model.graph.node
        for i in reversed([i for i, node in enumerate(nodes) if node.op_type == "Gemm"]):
            image, nodes[i].input[0] = nodes[i].input[0], nodes[i].output[0] + " flattened"
            nodes.insert(i, onnx.helper.make_node("Flatten", [image], [nodes[i].input[0]]))
        for output in model.graph.output:
            output.type.tensor_type.ClearField("shape")
        model = onnx.version_converter.convert_version(model, oldest)
    return bytes(model.SerializeToString())


class Network:
    """A network whose inputs are filled in order from one vector, and whose first output is one number."""

    def __init__(self, path: str | Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Headway runs a copy on each core
        options.log_severity_level = 3  # errors alone
        self._session = onnxruntime.InferenceSession(_runnable(path), options, providers=["CPUExecutionProvider"])
        self._output = [self._session.get_outputs()[0].name]
        self._inputs = []
        self.size = 0
        """How many numbers it takes."""
        for node in self._session.get_inputs():
            if node.type not in _TYPES:
                raise ValueError(f'its input "{node.name}" is a {node.type}, not of float or double')
            shape = [n if isinstance(n, int) else 1 for n in node.shape]  # a batch of one
            start, self.size = self.size, self.size + math.prod(shape)
            self._inputs.append((node.name, slice(start, self.size), shape, _TYPES[node.type]))

    def __call__(self, vector: ArrayLike) -> float:
        vector = np.asarray(vector)
        if vector.size != self.size:
            raise ValueError(f"the network takes {self.size} numbers, not {vector.size}")
        feed = {name: vector[part].astype(kind).reshape(shape) for name, part, shape, kind in self._inputs}
        [output] = self._session.run(self._output, feed)
        if output.size != 1:
            raise ValueError(f"the network's first output has {output.size} numbers, not one")
        return float(output.item())


class Controller:
    """A network whose inputs are the named signals, and whose output is the acceleration, in m/s²."""

    def __init__(self, network: Network, inputs: Sequence[str], far: float = 200) -> None:
        """An empty road looks like a lead that is far m ahead, at the ego's speed."""
        if unknown := [name for name in inputs if name not in SIGNALS]:
            raise ValueError(f'unknown signal "{unknown[0]}"; use {", ".join(SIGNALS)}')
        if len(inputs) != network.size:
            raise ValueError(f"it takes {network.size} numbers, but --inputs names {len(inputs)}")
        self._network, self._inputs, self._far = network, inputs, far

    def __call__(self, situation: Situation) -> float:
        speed, lead_speed = situation["ego_speed_mps"], situation["lead_speed_mps"]
        signals: dict[str, object] = {**situation, "has_lead": lead_speed is not None}
        if lead_speed is None:
            lead_speed = speed
            signals.update(gap_m=self._far, lead_speed_mps=speed, lead_accel_mps2=0)
        signals["relative_speed_mps"] = lead_speed - speed
        return self._network(np.array([signals[name] for name in self._inputs], np.float64))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m headway.onnx", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model")
    parser.add_argument("--inputs", metavar="SIGNAL,...", help="its inputs in order, of " + ", ".join(SIGNALS))
    parser.add_argument("--far", type=float, default=200, metavar="M", help="the gap on an empty road (default: 200)")
    arguments = parser.parse_args()
    try:
        network = Network(arguments.model)
        inputs = arguments.inputs and [name.strip() for name in arguments.inputs.split(",")]
        controller = Controller(network, inputs, arguments.far) if inputs else None
    except Exception as error:  # onnxruntime's errors have no other base in common
        parser.error(f"{arguments.model}: {error}")
    if controller:
        serve(controller)
    else:
        serve_agent(network)


if __name__ == "__main__":
    main()
