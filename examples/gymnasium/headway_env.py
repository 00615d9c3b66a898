"""Headway's driving task as a Gymnasium environment, served by "headway env"."""
import json
import subprocess

import gymnasium as gym
import numpy as np


class HeadwayEnv(gym.Env):
    """The action runs from -1 to 1 across the shield's safe interval.

    An episode is terminated only by a collision. `flags` go to "headway env",
    as in HeadwayEnv(flags=["--preset", "paper"]).
    """

    def __init__(self, flags=(), program="headway"):
        self._server = subprocess.Popen([program, "env", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        size = self._read()["observation_size"]
        largest = np.finfo(np.float32).max
        self.observation_space = gym.spaces.Box(-largest, largest, (size,), np.float32)
        self.action_space = gym.spaces.Box(-1, 1, (1,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        observation, _, _, _, info = self._ask(reset=True, seed=int(self.np_random.integers(2**63)))
        return observation, info

    def step(self, action):
        return self._ask(action=np.asarray(action).item())

    def close(self):
        if self._server.returncode is None:
            self._server.communicate()

    def _ask(self, **order):
        print(json.dumps(order), file=self._server.stdin, flush=True)
        answer = self._read()
        return np.float32(answer["observation"]), float(answer["reward"]), answer["terminated"], answer["truncated"], answer["info"]

    def _read(self):
        if line := self._server.stdout.readline():
            return json.loads(line)
        raise RuntimeError(f"headway env ended with status {self._server.wait()}; its message is above")


gym.register("Headway-v0", entry_point=HeadwayEnv)
