"""The client of "headway env --envs N"."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from typing import IO

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

Flags = Sequence[str | os.PathLike[str]]
Program = str | os.PathLike[str]
Outcomes = NDArray[np.void]
"""A record for each environment: reward, terminated, truncated, info and observation."""

_WAIT, _RESET, _ACT = range(3)
# The seed and the action share their eight bytes.
_ORDER = np.dtype({"names": ["kind", "seed", "action"], "formats": ["<u8", "<u8", "<f8"], "offsets": [0, 8, 8]})


class Server:
    """Environments that step together in one process."""

    def __init__(self, count: int, flags: Flags, program: Program) -> None:
        if isinstance(flags, str):
            raise TypeError(f"flags is a list of words, as in {flags.split()}")
        self._command = [os.fspath(word) for word in (program, "env", f"--envs={count}", *flags)]
        self._orders = np.zeros(count, _ORDER)
        self._running = np.zeros(count, np.bool_)
        self._start()

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (_stop closes it)
        try:
            # In a session of its own, it does not get the Ctrl-C that is meant for Python.
            process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, start_new_session=True
            )
        except FileNotFoundError:
            self._log.close()
            raise FileNotFoundError(
                f'cannot find the program "{self._command[0]}": put it on the PATH, or pass program="path/to/headway"'
            ) from None
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._stop = weakref.finalize(self, _stop, process, self._log)
        if not (line := self._output.readline()):
            raise self._failure()
        sys.stderr.write(self._read_log())

        greeting = json.loads(line)
        size, largest = greeting["observation_size"], float(np.finfo(np.float32).max)
        self.info_keys: list[str] = greeting["info"]
        self.observation_space = gym.spaces.Box(-largest, largest, (size,), np.float32)
        self.action_space = gym.spaces.Box(-1, 1, (1,), np.float32)
        ends = [(name, "<f8") for name in ("reward", "terminated", "truncated")]
        self._outcome = np.dtype([*ends, ("info", "<f8", (len(self.info_keys),)), ("observation", "<f4", (size,))])

    def reset(self, seeds: dict[int, int]) -> Outcomes:
        """Start an episode in each environment that has a seed. The others repeat their outcomes."""
        if not self._stop.alive:
            self._start()
        self._orders["kind"] = _WAIT
        return self._exchange(seeds)

    def step(self, actions: ArrayLike, seeds: dict[int, int]) -> Outcomes:
        """Step each environment, but reset those that have a seed."""
        actions = np.asarray(actions, np.float64)
        if actions.size != self._orders.size:
            raise ValueError(f"got {actions.size} actions for {self._orders.size} environments")
        if np.isnan(actions).any():
            raise ValueError("an action is NaN")
        if any(i not in seeds for i in np.flatnonzero(~self._running)):
            raise gym.error.ResetNeeded("no episode is running; call reset first")
        self._orders["kind"], self._orders["action"] = _ACT, actions.ravel()
        return self._exchange(seeds)

    def close(self) -> None:
        """End the process. A reset starts another."""
        self._running[:] = False
        self._stop()

    def _exchange(self, seeds: dict[int, int]) -> Outcomes:
        for i, seed in seeds.items():
            self._orders["kind"][i], self._orders["seed"][i] = _RESET, seed
        size = self._orders.size * self._outcome.itemsize
        try:
            self._input.write(self._orders.tobytes())
            self._input.flush()
            frame = self._output.read(size)
        except BrokenPipeError:
            frame = b""
        except BaseException:  # such as Ctrl-C, after which answers and orders would be out of step
            self.close()
            raise
        if len(frame) < size:
            raise self._failure()
        outcomes = np.frombuffer(frame, self._outcome)
        self._running = (self._running | (self._orders["kind"] == _RESET)) & ~ended(outcomes)
        return outcomes

    def _failure(self) -> RuntimeError:
        message = self._read_log().strip()
        self.close()
        return RuntimeError(message or "headway env ended")

    def _read_log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


def ended(outcomes: Outcomes) -> NDArray[np.bool_]:
    """Say which episodes have ended, in either way."""
    return np.asarray(outcomes["terminated"] + outcomes["truncated"], np.bool_)


def draw_seed(generator: np.random.Generator) -> int:
    """Draw the seed of an episode."""
    return int(generator.integers(2**63))


def _stop(process: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
    # Closing its input would not end it while a forked worker holds a copy of the pipe.
    process.kill()
    with log, contextlib.suppress(BrokenPipeError), process:
        pass
