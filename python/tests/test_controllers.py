"""The controllers, driven by the program headway, which must be on the PATH."""

import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from stable_baselines3 import PPO, SAC, TD3
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecNormalize

import headway
from headway.onnx import Network
from headway.sb3 import Agent, make_vec_env


def command(prefix: str, *arguments: str | Path) -> str:
    return prefix + shlex.join([sys.executable, *map(str, arguments)])


def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["headway", *arguments, "--patience=5m"], capture_output=True, text=True)


def drive(controller: str, directory: Path) -> dict[str, Any]:
    """Return the columns of a short drive behind a slower car, which then leaves."""
    scenario, trace = directory / "drive.yaml", directory / "trace.csv"
    scenario.write_text("duration: 4\nego: {speed: 25}\nlead: {gap: 60, speed: 22}\nevents: [{at: 2, cut_out: {}}]")
    done = run("run", scenario, "--controller", controller, "--trace", trace)
    assert done.returncode == 0, done.stderr
    with trace.open() as f:
        rows = list(csv.DictReader(f))
    keys = "request_mps2", "ego_speed_mps", "lead_speed_mps", "gap_m"
    return {key: np.array([float(row[key] or "nan") for row in rows]) for key in keys}


def linear_network(path: Path, weights: list[float]) -> Path:
    nodes = f"(float[N, {len(weights)}] x) => (float[N, 1] y) <float[{len(weights)}, 1] w = {{{str(weights)[1:-1]}}}>"
    header = '<ir_version: 8, opset_import: ["": 13]>'
    onnx.save(onnx.parser.parse_model(f"{header} linear {nodes} {{ y = MatMul(x, w) }}"), path)
    return path


def test_serves_a_function_that_prints(tmp_path: Path) -> None:
    keys = sorted(headway.Situation.__annotations__), sorted(headway.Object.__annotations__)
    script = f"""
import headway
def control(s):
    print("thinking")
    assert sorted(s) == {keys[0]} and all(sorted(o) == {keys[1]} for o in s["objects"])
    return [-s["ego_speed_mps"] / 100]
headway.serve(control)"""
    trace = drive(command("exec:", "-c", script), tmp_path)
    np.testing.assert_allclose(trace["request_mps2"], -trace["ego_speed_mps"] / 100, atol=1e-5)


@pytest.mark.parametrize(("wrong", "right", "function"), [("exec", "agent", "serve_agent"), ("agent", "exec", "serve")])
def test_the_wrong_prefix_is_named(wrong: str, right: str, function: str) -> None:
    done = run(
        "eval", "--episodes=1", "--controller", command(wrong + ":", "-c", f"import headway as h; h.{function}(len)")
    )
    assert done.returncode == 2
    assert f'name it with "{right}:"' in done.stderr


def test_onnx_network_gets_its_signals(tmp_path: Path) -> None:
    model = linear_network(tmp_path / "m.onnx", [0.01, 0.5, -0.02])
    flags = "--inputs", "gap_m,relative_speed_mps,ego_speed_mps", "--far", "80"
    trace = drive(command("exec:", "-m", "headway.onnx", model, *flags), tmp_path)
    gap, speed = trace["gap_m"], trace["ego_speed_mps"]
    assert np.isnan(gap[-1])
    want = 0.01 * np.nan_to_num(gap, nan=80) + 0.5 * np.nan_to_num(trace["lead_speed_mps"] - speed) - 0.02 * speed
    np.testing.assert_allclose(trace["request_mps2"], want, atol=1e-4)


def test_onnx_network_may_be_as_matlab_wrote_it(tmp_path: Path) -> None:
    model = onnx.parser.parse_model("""
        <ir_version: 3, opset_import: ["": 6]>
        old (float[1, 1, 1, 2] x, float[1, 2] w = {2, 3}, float[1] b = {1}) => (float[1, 1, 1, 1] y) {
            y = Gemm<broadcast = 1, transB = 1>(x, w, b)
        }""")
    onnx.save(model, tmp_path / "old.onnx")
    assert Network(tmp_path / "old.onnx")([10, 100]) == 321


def test_onnx_network_is_an_agent_without_inputs(tmp_path: Path) -> None:
    model = linear_network(tmp_path / "m.onnx", [0.0, 0.0, 0.25] + [0.0] * 12)
    script = "import headway; headway.serve_agent(lambda observation: observation[2] / 4)"
    ours, theirs = (command("agent:", *words) for words in (["-m", "headway.onnx", model], ["-c", script]))
    np.testing.assert_array_equal(drive(ours, tmp_path)["request_mps2"], drive(theirs, tmp_path)["request_mps2"])


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [(PPO, {}), (PPO, {"use_sde": True}), (SAC, {"buffer_size": 1}), (TD3, {"buffer_size": 1})],
)
def test_agent_acts_as_its_model(algorithm: type[Any], options: dict[str, Any], tmp_path: Path) -> None:
    env = VecNormalize(make_vec_env(8))
    model = algorithm("MlpPolicy", env, policy_kwargs={"net_arch": [8]}, device="cpu", **options)
    normalized = env.reset()
    assert isinstance(normalized, np.ndarray)
    model.save(tmp_path / "model.zip")
    env.save(str(tmp_path / "normalize.pkl"))
    agent = Agent(tmp_path / "model.zip", tmp_path / "normalize.pkl")
    got = [agent(observation) for observation in np.asarray(env.get_original_obs())]
    np.testing.assert_allclose(got, model.predict(normalized, deterministic=True)[0], atol=1e-6)
    with pytest.raises(ValueError, match=r"shape \(15,\), and gets \(32,\); drive with the --features"):
        agent(np.zeros(32, np.float32))
    env.close()


class CountEpisodes(BaseCallback):
    episodes = collisions = 0

    def _on_step(self) -> bool:
        for done, info in zip(self.locals["dones"], self.locals["infos"], strict=True):
            self.episodes += done
            self.collisions += done and not info["TimeLimit.truncated"]
        return True


def test_ppo_learns_without_a_collision_and_then_drives(tmp_path: Path) -> None:
    counts = {}
    for shield in "off", "on":
        env, counts[shield] = make_vec_env(32, ["--shield", shield]), CountEpisodes()
        model = PPO("MlpPolicy", env, n_steps=256, batch_size=1024, n_epochs=4, seed=1, device="cpu")
        model.learn(32_768, counts[shield]).save(tmp_path / "ppo.zip")
        env.close()
    assert counts["on"].episodes >= 32 and counts["on"].collisions == 0 < counts["off"].collisions

    done = run(
        "eval", "--episodes=1", "--json", "--controller", command("agent:", "-m", "headway.sb3", tmp_path / "ppo.zip")
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["collisions"] == 0


def test_a_missing_return_is_named() -> None:
    done = run("eval", "--episodes=1", "--controller", command("exec:", "-c", "import headway; headway.serve(print)"))
    assert done.returncode == 2
    assert "returned None" in done.stderr
