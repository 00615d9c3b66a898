"""Validates an exported FMU with FMPy, and simulates it on the vectors from headway export."""

import csv
import itertools
import sys

import fmpy
import numpy as np
from fmpy.fmi1 import FMICallException
from fmpy.util import compile_platform_binary
from fmpy.validation import validate_fmu
from numpy.typing import NDArray

fmu, vectors = sys.argv[1:]
problems = validate_fmu(fmu)
assert not problems, problems
if fmpy.platform not in fmpy.supported_platforms(fmu):
    compile_platform_binary(fmu, compiler_options="-fPIC -std=c99 -Wall -Wextra -Werror -pedantic")
description = fmpy.read_model_description(fmu)
step = float(description.defaultExperiment.stepSize)
inputs = [v for v in description.modelVariables if v.causality == "input"]
outputs = [v.name for v in description.modelVariables if v.causality == "output"]

with open(vectors, newline="") as file:
    lines = csv.reader(file)
    column = {name: i for i, name in enumerate(next(lines))}
    rows = np.array(list(itertools.islice(lines, 3000)), dtype=float)
drives = np.split(rows, np.flatnonzero(rows[:, column["reset"]])[1:])


def difference(drive: NDArray[np.float64], parts: int) -> float:
    """Returns the greatest difference from Go, with so many communication steps to each of the controller's."""
    types = {"Real": np.float64, "Integer": np.int32, "Boolean": np.bool_}
    signals = np.zeros(len(drive) * parts, [("time", np.float64)] + [(v.name, types[v.type]) for v in inputs])
    signals["time"] = np.arange(len(signals)) * (step / parts)
    for v in inputs:
        signals[v.name] = drive[:, column[v.name]].repeat(parts)
    # FMPy interpolates its inputs in time, and its clock may fall just short of a sample.
    signals["time"][1:] -= 1e-9
    result = fmpy.simulate_fmu(
        fmu, input=signals, stop_time=len(drive) * step, output_interval=step / parts, validate=False
    )
    answers = result[1::parts][: len(drive)]  # an output appears one communication step after its inputs
    return max(float(abs(answers[name] - drive[:, column[name]]).max()) for name in outputs)


worst = max([difference(drive, 1) for drive in drives] + [difference(drives[0], 4)])
print(f"FMPy {fmpy.__version__}: {len(rows)} steps, greatest difference from Go {worst:.2g}")
assert worst <= 1e-3

assert len(fmpy.simulate_fmu(fmu)) > 1, "the default experiment"
try:
    fmpy.simulate_fmu(fmu, output_interval=1.5 * step)
except FMICallException:
    pass
else:
    raise AssertionError("a communication step that skips the controller's must be refused")
