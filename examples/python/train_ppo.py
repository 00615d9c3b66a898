"""Train Stable-Baselines3's PPO behind the shield: python train_ppo.py [STEPS]"""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from headway.sb3 import make_vec_env

# The observations are scaled already. Wide exploration would teach little but its own jerk.
env = VecNormalize(make_vec_env(64), norm_obs=False)
model = PPO(
    "MlpPolicy",
    env,
    n_steps=128,
    batch_size=512,
    learning_rate=1e-3,
    policy_kwargs={"log_std_init": -1.5},
    device="cpu",
    seed=1,
    verbose=1,
)
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000).save("ppo.zip")
