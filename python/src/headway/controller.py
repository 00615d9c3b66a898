"""Serve a Python function as a controller of Headway's commands."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Object(TypedDict):
    """A car that the sensor tracks. Lateral positions are centre to centre, left positive."""

    id: int
    gap_m: float
    lateral_m: float
    speed_mps: float
    lateral_speed_mps: float
    accel_mps2: float
    length_m: float
    width_m: float


class Situation(TypedDict):
    """What a controller knows at one step. The lead's three values are None on an empty road."""

    time_s: float
    reset: bool
    ego_speed_mps: float
    ego_accel_mps2: float
    gap_m: float | None
    lead_speed_mps: float | None
    lead_accel_mps2: float | None
    set_speed_mps: float
    time_gap_s: float
    low_mps2: float
    high_mps2: float
    gap_to_keep_m: float
    new_lead: bool
    blind: bool
    objects: list[Object]


def serve(control: Callable[[Situation], ArrayLike]) -> None:
    """Answer each step of an "exec:" controller with the acceleration to ask for, in m/s²."""

    def answer(line: dict[str, Any]) -> ArrayLike:
        if "observation" in line:
            sys.exit('this program asks for accelerations: name it with "exec:" in place of "agent:"')
        return control(line)  # type: ignore[arg-type]

    _answer_lines("accel_mps2", answer)


def serve_agent(act: Callable[[NDArray[np.float32]], ArrayLike], reset: Callable[[], object] = lambda: None) -> None:
    """Answer each observation of an "agent:" controller with an action, as in Headway-v0.

    reset is called before the first step of each episode, for an agent that has a memory.
    """

    def answer(line: dict[str, Any]) -> ArrayLike:
        if "observation" not in line:
            sys.exit('this program is an agent: name it with "agent:" in place of "exec:"')
        if line["info"]["reset"]:
            reset()
        return act(np.array(line["observation"], np.float32))

    _answer_lines("action", answer)


def _answer_lines(key: str, answer: Callable[[dict[str, Any]], ArrayLike]) -> None:
    with open(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(2, 1)  # what the user's code prints is no answer
        for line in sys.stdin:
            if (result := answer(json.loads(line))) is None:  # which NumPy would take for NaN
                sys.exit("the function returned None, where it must return a number")
            value = np.asarray(result, np.float64).item()
            sys.stdout.flush()
            answers.write(f'{{"{key}":{value!r}}}\n'.encode())
