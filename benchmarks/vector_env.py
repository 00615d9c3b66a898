"""Steps a second that the Python package gives: python benchmarks/vector_env.py [ENVIRONMENTS]"""

import sys
import time

import gymnasium as gym
import numpy as np

from headway.sb3 import make_vec_env

count = int(sys.argv[1]) if len(sys.argv) > 1 else 256
steps = 1500  # so that every environment also starts a new episode
actions = np.random.default_rng(1).uniform(-1, 1, (steps, count, 1)).astype(np.float32)
for name, envs in ("Gymnasium", gym.make_vec("Headway-v0", count)), ("Stable-Baselines3", make_vec_env(count)):
    envs.reset()
    start = time.perf_counter()
    for action in actions:
        envs.step(action)
    print(f"{name}: {steps * count / (time.perf_counter() - start):,.0f}")
    envs.close()
