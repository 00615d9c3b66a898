"""Headway's driving task as a Gymnasium environment."""

import math
import struct
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from headway._server import ACT, RESET, Flags, Program, Server, draw_seed

Observation = NDArray[np.float32]
Step = tuple[Observation, float, bool, bool, dict[str, float]]


class _NaN(np.float64):
    """A NaN that equals itself, since Gymnasium's check_env compares the infos of two like steps by ==.

    It is a NumPy float because Gymnasium's vector environments stack any other subclass as objects.
    """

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
        self._running = False
        self._numbers = struct.Struct(f"<{3 + len(self._server.info_keys)}d")  # all that precedes the observation

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, float]]:
        super().reset(seed=seed)
        observation, *_, info = self._exchange(struct.pack("<QQ", RESET, draw_seed(self.np_random)))
        return observation, info

    def step(self, action: ArrayLike) -> Step:
        return self._exchange(struct.pack("<Qd", ACT, self._server.check(action, self._running).item()))

    def close(self) -> None:
        self._server.close()

    def _exchange(self, order: bytes) -> Step:
        # For one environment, struct takes a third of the time of NumPy's records.
        frame = self._server.exchange(order)
        reward, terminated, truncated, *state = self._numbers.unpack_from(frame)
        if math.isnan(sum(state)):
            state = [_NO_LEAD if math.isnan(value) else value for value in state]
        self._running = not (terminated or truncated)
        observation = np.frombuffer(frame, "<f4", -1, self._numbers.size).copy()
        info = dict(zip(self._server.info_keys, state, strict=True))
        return observation, reward, bool(terminated), bool(truncated), info
