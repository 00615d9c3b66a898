"""Train cruise controllers in Headway's environment, and drive them with its commands.

Importing this package registers "Headway-v0" for gymnasium.make and gymnasium.make_vec.
The modules sb3 and onnx, which need Stable-Baselines3 and onnxruntime, are imported by name.
"""

import gymnasium

from headway.controller import Object, Situation, serve, serve_agent
from headway.env import HeadwayEnv
from headway.vector import HeadwayVectorEnv

__all__ = ["HeadwayEnv", "HeadwayVectorEnv", "Object", "Situation", "serve", "serve_agent"]

gymnasium.register("Headway-v0", "headway:HeadwayEnv", vector_entry_point="headway:HeadwayVectorEnv")
