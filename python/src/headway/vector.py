"""Many of Headway's environments in one process, as a Gymnasium vector environment."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from headway._server import ACT, RESET, WAIT, Flags, Program, Server, draw_seed

Mask = NDArray[np.bool_]
Observations = NDArray[np.float32]
Outcomes = NDArray[np.void]

# The seed and the action share their eight bytes.
_ORDER = np.dtype({"names": ["kind", "seed", "action"], "formats": ["<u8", "<u8", "<f8"], "offsets": [0, 8, 8]})


class HeadwayVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Gives what a SyncVectorEnv of HeadwayEnv would give, with one message for all environments."""

    def __init__(
        self,
        num_envs: int = 1,
        flags: Flags = (),
        program: Program = "headway",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: None = None,
    ) -> None:
        self.num_envs, self.autoreset_mode, self.render_mode = num_envs, AutoresetMode(autoreset_mode), render_mode
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self._server = Server(num_envs, flags, program)
        self.single_observation_space = self._server.observation_space
        self.single_action_space = self._server.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._generators = defaultdict[int, np.random.Generator](np.random.default_rng)
        self._orders = np.zeros(num_envs, _ORDER)
        self._all = np.ones(num_envs, np.bool_)
        self._idle = self._all.copy()  # in no episode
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
        if not self._server.alive:
            self._idle[:], self._reset_next[:] = True, False
        outcomes = self._exchange(WAIT, mask)
        self._idle &= ~mask
        self._reset_next &= ~mask
        return outcomes["observation"].copy(), self._info(outcomes, mask)

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float64], Mask, Mask, dict[str, Any]]:
        self._orders["action"] = self._server.check(actions, not self._idle.any())
        stepped = shown = self._exchange(ACT, self._reset_next)
        terminated, truncated = stepped["terminated"] != 0, stepped["truncated"] != 0
        over, final = terminated | truncated, {}
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._reset_next = over
        elif self.autoreset_mode is AutoresetMode.DISABLED:
            self._idle = over
        elif over.any():
            shown, final = self._exchange(WAIT, over), self._final(stepped, over)
        info = self._info(shown, self._all) | final
        return shown["observation"].copy(), stepped["reward"].copy(), terminated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_server"):  # Gymnasium also closes an environment whose __init__ raised
            self._server.close()

    def _exchange(self, kind: int, reset: Mask) -> Outcomes:
        """Reset some environments, and give the others an order of one kind."""
        self._orders["kind"] = kind
        for i in reset.nonzero()[0].tolist():
            self._orders["kind"][i], self._orders["seed"][i] = RESET, draw_seed(self._generators[i])
        return np.frombuffer(self._server.exchange(self._orders.tobytes()), self._server.outcome)

    def _info(self, outcomes: Outcomes, mask: Mask) -> dict[str, Any]:
        """Return an array for each key, and under "_key" the environments that have it."""
        columns = outcomes["info"].T.copy()
        if mask is not self._all:
            columns[:, ~mask] = 0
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
