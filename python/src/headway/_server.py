"""The client of "headway env --envs N"."""

import contextlib
import json
import math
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

Flags = Sequence[str | float | os.PathLike[str]]
Program = str | os.PathLike[str]

WAIT, RESET, ACT = range(3)
"""The kinds of order. Each is a uint64, followed by a uint64 seed or a float64 action."""


class Server:
    """Environments that step together in one process."""

    def __init__(self, count: int, flags: Flags, program: Program) -> None:
        if isinstance(flags, str):
            raise TypeError(f"flags is a list of words, as in {flags.split()}")
        self._command = [os.fspath(program), "env", f"--envs={count}"]
        self._command += [os.fspath(word) if isinstance(word, os.PathLike) else str(word) for word in flags]
        self._count = count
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
        self.outcome = np.dtype([*ends, ("info", "<f8", (len(self.info_keys),)), ("observation", "<f4", (size,))])
        """The layout of one environment's answer."""

    @property
    def alive(self) -> bool:
        """Whether the process, and so its episodes, are still there."""
        return self._stop.alive

    def exchange(self, orders: bytes) -> bytes:
        """Send an order to each environment, and return their outcomes. After close, that starts a new process."""
        if not self.alive:
            self._start()
        size = self._count * self.outcome.itemsize
        try:
            self._input.write(orders)
            self._input.flush()
            frame = self._output.read(size)
        except BrokenPipeError:
            frame = b""
        except BaseException:  # such as Ctrl-C, after which answers and orders would be out of step
            self.close()
            raise
        if len(frame) < size:
            raise self._failure()
        return frame

    def check(self, actions: ArrayLike, running: bool) -> NDArray[np.float64]:
        """Return an action for each environment, or raise the fault for which the process would end."""
        actions = np.asarray(actions, np.float64).ravel()
        if actions.size != self._count:
            raise ValueError(f"got {actions.size} actions for {self._count} environments")
        if math.isnan(actions.item(actions.argmax())):  # argmax finds any NaN, in a fifth of the time of isnan and any
            raise ValueError("an action is NaN")
        if not (running and self.alive):
            raise gym.error.ResetNeeded("no episode is running; call reset first")
        return actions

    def close(self) -> None:
        """End the process."""
        self._stop()

    def _failure(self) -> RuntimeError:
        message = self._read_log().strip()
        self.close()
        return RuntimeError(message or "headway env ended")

    def _read_log(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


def draw_seed(generator: np.random.Generator) -> int:
    """Draw the seed of an episode."""
    return int(generator.integers(2**63))


def _stop(process: "subprocess.Popen[bytes]", log: IO[bytes]) -> None:
    # Closing its input would not end it while a forked worker holds a copy of the pipe.
    process.kill()
    with log, contextlib.suppress(BrokenPipeError), process:
        pass
