"""Train Stable-Baselines3's PPO behind the shield: python train_ppo.py [STEPS]"""

import sys

from stable_baselines3 import PPO

from headway.sb3 import make_vec_env

env = make_vec_env(64)
model = PPO("MlpPolicy", env, n_steps=128, batch_size=512, device="cpu", seed=1, verbose=1)
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000).save("ppo.zip")
