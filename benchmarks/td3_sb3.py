"""Times Stable-Baselines3's TD3 on a pendulum.

Usage: td3_sb3.py WIDTH UPDATES INPUTS
"""

import json
import os
import sys
import time

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from stable_baselines3 import TD3
from stable_baselines3.common.noise import NormalActionNoise

WARMUP = 300


def main() -> None:
    width, updates, inputs = map(int, sys.argv[1:])
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    space = gymnasium.spaces.Box(-8, 8, (inputs,))
    env = TransformObservation(gymnasium.make("Pendulum-v1"), lambda obs: np.resize(obs, inputs), space)
    model = TD3(
        "MlpPolicy",
        env,
        batch_size=256,
        learning_starts=WARMUP,
        action_noise=NormalActionNoise(np.zeros(1), np.full(1, 0.1)),
        policy_kwargs={"net_arch": [width, width]},
        device="cpu",
        seed=0,
    )
    model.learn(WARMUP + 10)  # the first updates set up the optimisers

    start = time.perf_counter()
    model.learn(updates, reset_num_timesteps=False)
    print(json.dumps({"updates_per_second": updates / (time.perf_counter() - start)}))


if __name__ == "__main__":
    main()
