"""Train Stable-Baselines3's PPO behind the shield: python train_sb3.py [STEPS]"""
import sys

import gymnasium as gym
from stable_baselines3 import PPO

import headway_env  # noqa: F401 (registers Headway-v0)


class CountCollisions(gym.Wrapper):
    episodes = collisions = 0

    def step(self, action):
        outcome = super().step(action)
        _, _, terminated, truncated, _ = outcome
        self.episodes += terminated or truncated
        self.collisions += terminated
        return outcome


def train(steps, flags=()):
    with CountCollisions(gym.make("Headway-v0", flags=flags)) as env:
        model = PPO("MlpPolicy", env, seed=1, device="cpu").learn(steps)
    print(f"{env.collisions} collisions in {env.episodes} episodes of training")
    return model, env


if __name__ == "__main__":
    train(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
