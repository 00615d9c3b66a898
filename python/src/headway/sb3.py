"""Train with Stable-Baselines3, and drive with the model that it saved:

headway test --controller "agent:python -m headway.sb3 MODEL.zip"
"""

import argparse
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import Wrapper
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from headway._server import Flags, Program
from headway.controller import serve_agent
from headway.vector import HeadwayVectorEnv


def make_vec_env(num_envs: int, flags: Flags = (), program: Program = "headway") -> VecEnv:
    """Return many environments in one process, which report their episodes' returns."""
    return VecMonitor(HeadwayVecEnv(num_envs, flags, program))


class HeadwayVecEnv(VecEnv):
    """HeadwayVectorEnv under Stable-Baselines3's interface: gives what a DummyVecEnv of HeadwayEnv would give."""

    def __init__(self, num_envs: int, flags: Flags = (), program: Program = "headway") -> None:
        self._envs = HeadwayVectorEnv(num_envs, flags, program, AutoresetMode.SAME_STEP)
        super().__init__(num_envs, self._envs.single_observation_space, self._envs.single_action_space)

    def reset(self) -> NDArray[np.float32]:
        observations, info = self._envs.reset(seed=self._seeds)
        self._reset_seeds()
        self.reset_infos = _unbatch(info)
        return observations

    def step_async(self, actions: NDArray[np.float32]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        dones = terminated | truncated
        infos = _unbatch(info, {"TimeLimit.truncated": truncated})
        if len(over := np.flatnonzero(dones)):
            for i, final in zip(over, _unbatch(info["final_info"], which=over), strict=True):
                self.reset_infos[i] = {key: infos[i][key] for key in final}
                infos[i].update(final, terminal_observation=info["final_obs"][i])
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self._envs.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name}: the environments are in another process, and take flags")

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        raise AttributeError(f"cannot call {method_name}: the environments are in another process")

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _unbatch(
    info: dict[str, Any], more: dict[str, Any] | None = None, which: slice | NDArray[np.intp] = slice(None)
) -> list[dict[str, Any]]:
    """Turn an array for each key into a dictionary for each environment."""
    columns = {key: values for key, values in info.items() if not key.startswith(("_", "final_"))} | (more or {})
    rows = zip(*(values[which].tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=False)) for row in rows]


class Agent:
    """The deterministic policy of a saved model, of any algorithm. Loading a model can run its author's code."""

    def __init__(self, model: str | Path, normalize: str | Path | None = None) -> None:
        """normalize names the file that VecNormalize.save wrote, if the model learned behind one."""
        data, weights, _ = load_from_zip_file(model, device="cpu")
        if data is None:
            raise ValueError(f"{model} holds no Stable-Baselines3 model")
        options = data["policy_kwargs"]
        if issubclass(data["policy_class"], ActorCriticPolicy):
            options = {"use_sde": data["use_sde"]} | options
        self._policy: BasePolicy = data["policy_class"](
            data["observation_space"], data["action_space"], lambda _: 0.0, **options
        )
        self._policy.load_state_dict(weights["policy"])
        self._normalize: Callable[[NDArray[np.float32]], NDArray[np.float32]] = (
            pickle.loads(Path(normalize).read_bytes()).normalize_obs if normalize else np.asarray
        )
        self.reset()

    def reset(self) -> None:
        """Forget the episode so far, which only a recurrent policy remembers."""
        self._state: tuple[NDArray[Any], ...] | None = None

    def __call__(self, observation: NDArray[np.float32]) -> NDArray[np.float32]:
        if np.shape(observation)[-1:] != (shape := self._policy.observation_space.shape):
            raise ValueError(
                f"the model learned on observations of shape {shape}, and gets {np.shape(observation)};"
                " drive with the --features that it trained with"
            )
        action, self._state = self._policy.predict(self._normalize(observation), self._state, deterministic=True)
        return action


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m headway.sb3", description='Serve a model to "agent:".')
    parser.add_argument("model", help="the file that the model's save method wrote")
    parser.add_argument("--normalize", metavar="FILE", help="the file that VecNormalize.save wrote")
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # Headway runs a copy on each core
    try:
        agent = Agent(arguments.model, arguments.normalize)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    serve_agent(agent, agent.reset)


if __name__ == "__main__":
    main()
