"""Times headway train in runs that alternate with its rivals', and prints Markdown tables.

Linux only: it pins each run to its cores.
"""

import argparse
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

Argument = str | int | Path  # of a command

HERE = Path(__file__).parent
CORES = sorted(os.sched_getaffinity(0))

INPUTS = 32  # of Headway's default features

# Updates in a run, by width: one or two seconds' worth.
UPDATES = {
    "Headway": {64: 10000, 256: 1500},
    "JAX": {64: 2400, 256: 600},
    "Stable-Baselines3": {64: 300, 256: 120},
    "RLtools": {64: 6000, 256: 500},
}


def pinned(cores: int) -> Callable[[], None]:
    return lambda: os.sched_setaffinity(0, CORES[:cores])


def speed(command: Sequence[Argument], cores: int) -> float:
    """Runs a command that prints JSON, and returns its updates per second."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, preexec_fn=pinned(cores))
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return float(json.loads(done.stdout)["updates_per_second"])


def train(headway: str, cores: int, *flags: Argument, config: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "config.yaml")
        settings.write_text(f"validation_episodes: 1\n{config}")  # validation is not timed
        return speed(
            [headway, "train", "--refine", "off", "--json", "--out", Path(folder, "run"), "--config", settings, *flags],
            cores,
        )


def alternate(contenders: dict[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """Runs each contender once a round, and returns their speeds by name."""
    speeds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            speeds[name].append(run())
    return speeds


def report(title: str, speeds: dict[str, list[float]]) -> None:
    """Prints each median and range, and the first contender's median over each."""
    first = next(iter(speeds))
    print(f"\n| {title} | updates/s | range | ratio of {first} to it |\n|---|---|---|---|")
    for name, runs in speeds.items():
        median = statistics.median(runs)
        ratio = statistics.median(speeds[first]) / median
        print(f"| {name} | {median:,.0f} | {min(runs):,.0f} to {max(runs):,.0f} | {ratio:.2f} |", flush=True)


def peers(args: argparse.Namespace, width: int, cores: int) -> None:
    flags: list[Argument] = ["--hidden", f"{width},{width}", "--batch", 256, "--envs", 1, "--threads", cores]
    flags += ["--steps", UPDATES["Headway"][width]]
    commands: dict[str, Sequence[Argument]] = {
        "JAX": [sys.executable, HERE / "td3_jax.py"],
        "Stable-Baselines3": [sys.executable, HERE / "td3_sb3.py"],
    }
    if args.rltools:
        commands["RLtools"] = shlex.split(args.rltools)
    contenders: dict[str, Callable[[], float]] = {
        "Headway": lambda: train(args.headway, cores, *flags),
        "Headway, float32 only": lambda: train(args.headway, cores, *flags, config="training: {bfloat16: false}"),
    }
    for name, command in commands.items():
        contenders[name] = partial(speed, [*command, width, UPDATES[name][width], args.inputs], cores)
    report(f"{width}\N{MULTIPLICATION SIGN}{width} on {cores} of the cores", alternate(contenders, args.rounds))


def busy(args: argparse.Namespace, cores: int, hogs: int) -> None:
    """Compares the default thread count with one thread, beside programs that never sleep."""
    with contextlib.ExitStack() as stack:
        for _ in range(hogs):
            hog = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "while 1: pass"], preexec_fn=pinned(cores))
            )
            stack.callback(hog.kill)
        contenders = {
            "the default": lambda: train(args.headway, cores, "--steps", 15000),
            "one thread": lambda: train(args.headway, cores, "--steps", 15000, "--threads", 1),
        }
        report(f"{cores} of the cores, {hogs} other programs", alternate(contenders, args.rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headway", help="the built headway program")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each contender")
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--widths", type=int, nargs="+", default=[64, 256], choices=[64, 256])
    parser.add_argument("--rltools", metavar="COMMAND", help="takes and prints what td3_jax.py does")
    parser.add_argument("--inputs", type=int, default=INPUTS, help="the size of the rivals' observations")
    parser.add_argument(
        "--busy", type=int, nargs="+", metavar="N", help="instead, time the default thread count beside N busy programs"
    )
    args = parser.parse_args()
    for cores in args.cores:
        if args.busy:
            for hogs in args.busy:
                busy(args, cores, hogs)
        else:
            for width in args.widths:
                peers(args, width, cores)


if __name__ == "__main__":
    main()
