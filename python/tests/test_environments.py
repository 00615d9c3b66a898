"""The environments, against Gymnasium's and Stable-Baselines3's own. They need headway on the PATH."""

import gc
import os
import signal
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common import env_checker
from stable_baselines3.common.vec_env import DummyVecEnv

from headway import HeadwayEnv, HeadwayVectorEnv
from headway.sb3 import HeadwayVecEnv

ENVS = 6


@pytest.fixture
def eventful(tmp_path: Path) -> list[str]:
    """Flags under which episodes are short, the road is often empty, and some cars collide."""
    config = tmp_path / "short.yaml"
    config.write_text("episode_time: 8\nguard: none\nshield: {sensor_range: 40}")
    return ["--config", str(config)]


def actions(steps: int) -> Iterator[Any]:
    generator = np.random.default_rng(0)
    return (generator.uniform(0.8, 1.2, (ENVS, 1)).astype(np.float32) for _ in range(steps))


def assert_same(ours: Any, theirs: Any) -> None:
    """Values, types and shapes are the same, and NaN equals NaN."""
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            assert_same(ours[key], theirs[key])
    elif isinstance(theirs, tuple | list) or getattr(theirs, "dtype", None) == np.dtype(object):
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("preset", ["default", "paper", "realistic"])
def test_checkers_have_nothing_to_say(preset: str) -> None:
    with gym.make("Headway-v0", flags=["--preset", preset]) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
        env_checker.check_env(env)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_vector_equals_gymnasiums(mode: AutoresetMode, eventful: list[str]) -> None:
    ours = gym.make_vec("Headway-v0", ENVS, flags=eventful, autoreset_mode=mode)
    theirs = gym.make_vec("Headway-v0", ENVS, "sync", {"autoreset_mode": mode}, flags=eventful)
    assert isinstance(ours, HeadwayVectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_same(ours.reset(seed=3), theirs.reset(seed=3))
    seen = np.zeros(3, np.bool_)
    for action in actions(300):
        _, _, terminated, truncated, info = outcome = ours.step(action)
        assert_same(outcome, theirs.step(action))
        seen |= terminated.any(), truncated.any(), np.isnan(info["gap_m"]).any()
        if mode is AutoresetMode.DISABLED and (over := terminated | truncated).any():
            assert_same(ours.reset(options={"reset_mask": over}), theirs.reset(options={"reset_mask": over}))
    assert seen.all()
    ours.close()
    theirs.close()


def test_vector_equals_stable_baselines(eventful: list[str]) -> None:
    ours, theirs = HeadwayVecEnv(ENVS, eventful), DummyVecEnv([lambda: HeadwayEnv(eventful)] * ENVS)
    ours.seed(3)
    theirs.seed(3)
    assert_same(ours.reset(), theirs.reset())
    for action in actions(300):
        assert_same(ours.step(action), theirs.step(action))
        assert_same(ours.reset_infos, theirs.reset_infos)
    ours.close()
    theirs.close()


def test_closes_while_a_forked_worker_holds_its_pipe() -> None:
    env = HeadwayEnv()
    workers = gym.make_vec("Headway-v0", 2, "async", {"context": "fork"})
    workers.reset()
    env.reset()
    closing = threading.Thread(target=env.close, daemon=True)
    closing.start()
    closing.join(20)
    workers.close()
    assert not closing.is_alive()


def test_goes_on_after_an_interrupt() -> None:
    envs = HeadwayVectorEnv(500)
    first = envs.reset(seed=1)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            envs.step(np.zeros(500))
    assert_same(envs.reset(seed=1), first)
    envs.close()


def test_make_vec_takes_a_render_mode() -> None:
    envs = gym.make_vec("Headway-v0", 2, render_mode=None)
    assert envs.render_mode is None
    envs.close()


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_failed_start_raises_one_error() -> None:
    with pytest.raises(RuntimeError, match="--preset must be one of"):
        gym.make_vec("Headway-v0", 2, flags=["--preset", "real"])
    gc.collect()


def test_mistakes_are_explained() -> None:
    with pytest.raises(RuntimeError, match="--preset must be one of"):
        HeadwayEnv(["--preset", "pepper"])
    with pytest.raises(FileNotFoundError, match="put it on the PATH"):
        HeadwayEnv(program="no-such-program")
    with pytest.raises(TypeError, match="list of words"):
        HeadwayEnv("--preset paper")
    with HeadwayEnv(["--seed", 3]) as env:
        with pytest.raises(gym.error.ResetNeeded):
            env.step(0)
        env.reset()
        with pytest.raises(ValueError, match="NaN"):
            env.step(np.nan)
        with pytest.raises(ValueError, match="2 actions for 1"):
            env.step([0, 0])
        assert env.step(0)[4]["time_s"] == 0.1
