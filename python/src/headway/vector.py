"""Many of Headway's environments in one process, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from headway._server import Flags, Outcomes, Program, Server, draw_seed, ended

Mask = NDArray[np.bool_]
Observations = NDArray[np.float32]


class HeadwayVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Gives what a SyncVectorEnv of HeadwayEnv would give, with one message for all environments."""

    def __init__(
        self,
        num_envs: int = 1,
        flags: Flags = (),
        program: Program = "headway",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs, self.autoreset_mode = num_envs, AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self._server = Server(num_envs, flags, program)
        self.single_observation_space = self._server.observation_space
        self.single_action_space = self._server.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._generators = np.random.default_rng().spawn(num_envs)
        self._all = np.ones(num_envs, np.bool_)
        self._reset_next = ~self._all

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Start new episodes. One seed s stands for s, s + 1 and so on. options may hold a "reset_mask"."""
        mask = np.asarray((options or {}).get("reset_mask", self._all), np.bool_)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None:
            for i, (its_seed, chosen) in enumerate(zip(seed, mask, strict=True)):
                if chosen and its_seed is not None:
                    self._generators[i], _ = np_random(int(its_seed))
        outcomes = self._server.reset(self._seeds(mask))
        self._reset_next &= ~mask
        return outcomes["observation"].copy(), self._info(outcomes, mask)

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float64], Mask, Mask, dict[str, Any]]:
        stepped = shown = self._server.step(actions, self._seeds(self._reset_next))
        over, final = ended(stepped), {}
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._reset_next = over
        elif self.autoreset_mode is AutoresetMode.SAME_STEP and over.any():
            shown, final = self._server.reset(self._seeds(over)), self._final(stepped, over)
        terminated, truncated = stepped["terminated"] != 0, stepped["truncated"] != 0
        info = self._info(shown, self._all) | final
        return shown["observation"].copy(), stepped["reward"].copy(), terminated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        self._server.close()

    def _seeds(self, mask: Mask) -> dict[int, int]:
        return {i: draw_seed(self._generators[i]) for i in np.flatnonzero(mask).tolist()}

    def _info(self, outcomes: Outcomes, mask: Mask) -> dict[str, Any]:
        """Return an array for each key, and under "_key" the environments that have it."""
        columns = np.where(mask, outcomes["info"].T, 0)
        info: dict[str, Any] = {}
        for key, column in zip(self._server.info_keys, columns, strict=True):
            info[key], info["_" + key] = column, mask.copy()
        return info

    def _final(self, outcomes: Outcomes, over: Mask) -> dict[str, Any]:
        observations = np.full(self.num_envs, None)
        for i in np.flatnonzero(over):
            observations[i] = outcomes["observation"][i].copy()
        info = self._info(outcomes, over)
        return {"final_obs": observations, "_final_obs": over, "final_info": info, "_final_info": over.copy()}
