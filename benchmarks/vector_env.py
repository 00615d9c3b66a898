"""Steps a second that the Python package gives, beside Gymnasium's Pendulum: python benchmarks/vector_env.py"""

import time

import gymnasium as gym
import numpy as np

from headway.sb3 import make_vec_env

STEPS = 1500  # so that every environment also starts a new episode


def actions(count: int, steps: int = STEPS) -> np.ndarray:
    return np.random.default_rng(1).uniform(-1, 1, (steps, count, 1)).astype(np.float32)


for name in "Headway-v0", "Pendulum-v1":
    with gym.make(name) as env:
        env.reset()
        start = time.perf_counter()
        for [action] in actions(1, 20 * STEPS):
            if any(env.step(action)[2:4]):
                env.reset()
        print(f"{name}, alone: {20 * STEPS / (time.perf_counter() - start):,.0f}")

for count in 256, 2560:
    for name, envs in ("Gymnasium", gym.make_vec("Headway-v0", count)), ("Stable-Baselines3", make_vec_env(count)):
        envs.reset()
        batches, start = actions(count), time.perf_counter()
        for batch in batches:
            envs.step(batch)
        print(f"{name}, {count}: {STEPS * count / (time.perf_counter() - start):,.0f}")
        envs.close()
