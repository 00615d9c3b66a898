"""Runs an exported model in onnxruntime on the vectors from headway export."""

import sys

import numpy as np
import onnx
import onnxruntime

model, vectors = sys.argv[1:]
onnx.checker.check_model(model, full_check=True)
session = onnxruntime.InferenceSession(model)
rows = np.genfromtxt(vectors, delimiter=",", names=True)
inputs = [i.name for i in session.get_inputs() if i.name != "holding"]

# All episodes advance together, as one batch, so that each feeds its own hold back.
at = np.flatnonzero(rows["reset"])
ends = np.append(at[1:], len(rows))
holding = np.zeros(len(at), np.float32)
errors = np.full(len(rows), np.nan)
held = 0
while len(at):
    feed = {name: rows[name][at].astype(np.float32) for name in inputs}
    command, holding = session.run(["command_mps2", "holding_next"], feed | {"holding": holding})
    assert np.all((feed["low_mps2"] <= command) & (command <= feed["high_mps2"])), "outside the interval"
    errors[at] = abs(command - rows["command_mps2"][at])
    held += holding.sum()
    going = at + 1 < ends
    at, ends, holding = at[going] + 1, ends[going], holding[going]

print(f"onnxruntime {onnxruntime.__version__}: {len(rows)} steps, greatest difference from Go {errors.max():.2g} m/s^2")
assert errors.max() <= 1e-4, f"line {errors.argmax() + 2} of {vectors} differs"
assert held > 0, "the vectors never reach the standstill hold"
