"""Runs an exported model in onnxruntime on the vectors from headway export."""

import sys

import numpy as np
import onnx
import onnxruntime

model, vectors = sys.argv[1:]
onnx.checker.check_model(model, full_check=True)
session = onnxruntime.InferenceSession(model)
rows = np.genfromtxt(vectors, delimiter=",", names=True)
kept = {i.name: i.shape[1:] for i in session.get_inputs() if i.name in ("holding", "memory")}
inputs = [i.name for i in session.get_inputs() if i.name not in kept]

# All episodes advance together, as one batch, so that each feeds its own hold and memory back.
at = np.flatnonzero(rows["reset"])
ends = np.append(at[1:], len(rows))
state = {name: np.zeros([len(at), *shape], np.float32) for name, shape in kept.items()}
errors = np.full(len(rows), np.nan)
held = 0.0
while len(at):
    feed = {name: rows[name][at].astype(np.float32) for name in inputs}
    command, *later = session.run(["command_mps2"] + [name + "_next" for name in kept], feed | state)
    assert np.all((feed["low_mps2"] <= command) & (command <= feed["high_mps2"])), "outside the interval"
    errors[at] = abs(command - rows["command_mps2"][at])
    held += float(state["holding"].sum())
    going = at + 1 < ends
    at, ends = at[going] + 1, ends[going]
    state = {name: value[going] for name, value in zip(kept, later, strict=True)}

print(f"onnxruntime {onnxruntime.__version__}: {len(rows)} steps, greatest difference from Go {errors.max():.2g} m/s^2")
assert errors.max() <= 1e-4, f"line {errors.argmax() + 2} of {vectors} differs"
assert held > 0, "the vectors never reach the standstill hold"
