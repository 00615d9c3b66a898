"""Headway's driving task as a Gymnasium environment."""

import math
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from headway._server import Flags, Program, Server, draw_seed

Observation = NDArray[np.float32]


class _NaN(np.float64):
    """A NaN that equals itself: Gymnasium's checker compares the infos of two like steps by ==."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, float) and math.isnan(other)

    __hash__ = np.float64.__hash__


_NO_LEAD = _NaN("nan")


class HeadwayEnv(gym.Env[Observation, ArrayLike]):
    """One car behind the shield. The action runs from -1 to 1 across the safe interval.

    Only a collision terminates an episode. info holds the physical state as floats, with NaN
    for the lead on an empty road. flags go to "headway env", as in ["--preset", "paper"].
    """

    def __init__(self, flags: Flags = (), program: Program = "headway", render_mode: None = None) -> None:
        self._server = Server(1, flags, program)
        self.observation_space, self.action_space = self._server.observation_space, self._server.action_space
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, float]]:
        super().reset(seed=seed)
        outcome = self._server.reset({0: draw_seed(self.np_random)})[0]
        return outcome["observation"].copy(), self._info(outcome)

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, float]]:
        outcome = self._server.step(action, {})[0]
        reward, terminated, truncated, _, observation = outcome.item()
        return observation.copy(), reward, bool(terminated), bool(truncated), self._info(outcome)

    def close(self) -> None:
        self._server.close()

    def _info(self, outcome: np.void) -> dict[str, float]:
        values = (_NO_LEAD if math.isnan(value) else value for value in outcome["info"].tolist())
        return dict(zip(self._server.info_keys, values, strict=True))
