"""Times headway's commands on a usual input and on one ten times as large.

    python3 benchmarks/scale.py ./headway [WORD...]

It needs Linux, and headway-fmu beside the program. It makes its own inputs,
and runs the jobs whose names hold one of the words, or else all.
"""

import argparse
import math
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON_CONTROLLER = shlex.quote(f"exec:{sys.executable} {ROOT / 'examples/exec/controller.py'}")

# A name, the usual size n, and the command. {MAKER} stands for the file that a maker below writes for n.
JOBS = [
    ("train, steps", 2_000, "train --refine off --steps {n} --out run"),
    ("train behind a recording, rows", 100_000, "train --refine off --steps 2000 --recording {pairs} --out run"),
    ("run, s", 3_600, "run {drive}"),
    ("run --trace, s", 3_600, "run {drive} --trace a.csv"),
    ("run --plot, s", 3_600, "run {drive} --plot a.png"),
    ("run --video, s", 60, "run {drive} --video a.gif"),
    ("run, other cars", 6, "run {crowd}"),
    ("run, events", 1_000, "run {events}"),
    ("eval, episodes", 1_000, "eval --episodes {n}"),
    ("eval --traces, episodes", 100, "eval --episodes {n} --traces out"),
    ("eval a recording, rows", 1_000_000, "eval {pairs}"),
    ("eval with exec:, episodes", 20, "eval --episodes {n} --controller " + PYTHON_CONTROLLER),
    ("eval with an FMU, episodes", 20, "eval --episodes {n} --controller {fmu}"),
    ("test, cases", 10_000, "test {cases} --json"),
    ("test, files", 500, "test {files}"),
    ("test --junit, cases", 10_000, "test {cases} --junit a.xml"),
    ("test --baseline, cases", 10_000, "test {cases} --baseline {baseline}"),
    ("test --report, cases", 1_000, "test {cases} --report a.html"),
    ("test --traces, cases", 300, "test {cases} --traces out"),
    ("compare --report, episodes", 1_000, "compare default idm linear --episodes {n} --report a.html"),
    ("platoon --plot, cars", 20, "platoon speed-waves --case 8 --cars {n} --plot a.png"),
    ("platoon --video, cars", 20, "platoon speed-waves --case 1 --cars {n} --video a.gif"),
    ("falsify, steps", 1_000_000, "falsify --steps {n}"),
    ("sweep, runs", 2, "sweep {sweep} --out out"),
    ("plot a trace, s", 3_600, "plot episode {trace} --out a.svg"),
    ("video of a trace, s", 3_600, "video {trace} --fps 2 --out a.gif"),
    ("fit --plot, s at 100 Hz", 600, "fit {log} --out car.yaml --plot a.png"),
    ("export C, units a layer", 32, "export {policy} --format c --out out"),
    ("export FMU, units a layer", 32, "export {policy} --format fmu --out a.fmu"),
    ("export ONNX, units a layer", 32, "export {policy} --format onnx --out a.onnx"),
]


def drive(seconds: int) -> Iterator[str]:
    yield f"{{duration: {seconds}, ego: {{speed: 20}}, lead: {{gap: 34, speed: 20}},"
    yield " events: [{at: 0, swing: {amplitude: 6, period: 47}}]}"


def crowd(cars: int) -> Iterator[str]:
    yield "duration: 3600\nego: {speed: 20}\nlead: {gap: 34, speed: 20}\ncars:"
    for i in range(cars):
        yield f"  - {{name: c{i}, gap: {12 * (i // 2) - 20}, lateral: {3.5 * (-1) ** i}, speed: 20}}"


def events(count: int) -> Iterator[str]:
    yield f"duration: {3 * count}\nego: {{speed: 20}}\nlead: {{gap: 34, speed: 20}}\nevents:"
    for i in range(count):
        yield f"  - {{at: {3 * i}, accel: {(-1) ** i}}}"


def cases(count: int) -> Iterator[str]:
    yield f"matrix: {{k: {{from: 1, to: {count // 10}, step: 1}}, braking: {{from: 1, to: 10, step: 1}}}}"
    yield f"duration: 40\nego: {{speed: 10 + 200 * $k / {count}}}\nlead: {{gap: 60, speed: 20}}"
    yield "events: [{at: 5, accel: -$braking}]\nexpect: {min_gap: 2, max_decel: 9}"


def sweep(runs: int) -> Iterator[str]:
    yield f"{{seeds: {runs}, settings: {{training.steps: 1000, refine.updates: 0}}}}"


def pairs(rows: int) -> Iterator[str]:
    yield "pair_id,time_s,spacing_m,follower_speed_mps,leader_speed_mps"
    for i in range(rows):
        pair, step = divmod(i, 1000)
        phase = pair + step / 80
        yield f"{pair},{step / 10},{35 - 8 * math.cos(phase):.3f},20,{20 + math.sin(phase):.3f}"


def log(seconds: int) -> Iterator[str]:
    """A car with a dead time of 0.2 s and a lag of 0.5 s, whose command steps every 3 s."""
    yield "time_s,ego_speed_mps,ego_accel_mps2,command_mps2"
    noise, speed, accel, sent = random.Random(1), 20.0, 0.0, [0.0] * 21
    for i in range(100 * seconds):
        command = noise.uniform(-1.5, 1.5) + (20 - speed) / 8 if i % 300 == 0 else sent[-1]
        yield f"{i / 100},{noise.gauss(speed, 0.02):.3f},{noise.gauss(accel, 0.03):.3f},{command:.3f}"
        sent = [*sent[1:], command]
        accel += (sent[0] - accel) / 50
        speed += accel / 100


class Inputs:
    """Makes each input of one size when a command first names it."""

    def __init__(self, headway: Path, directory: Path, n: int) -> None:
        self.headway, self.directory, self.n = headway, directory, n

    def __getitem__(self, name: str) -> object:
        if name == "n":
            return self.n
        path = self.directory / f"{name}-{self.n}{SUFFIXES.get(name, '.yaml')}"
        if path.exists():
            return path
        if name == "files":
            path.mkdir()
            for i in range(self.n):
                (path / f"{i}.yaml").write_text("".join(drive(30 + i % 20)))
        elif name in MADE_BY_HEADWAY:
            with path.with_suffix(".json").open("w") as output:
                words = shlex.split(MADE_BY_HEADWAY[name].replace("PATH", str(path)).format_map(self))
                subprocess.run([self.headway, *words], stdout=output, stderr=subprocess.DEVNULL, check=True)
        else:
            with path.open("w") as file:
                file.writelines(line + "\n" for line in MAKERS[name](self.n))
        return path


MAKERS: dict[str, Callable[[int], Iterator[str]]] = {
    maker.__name__: maker for maker in (drive, crowd, events, cases, sweep, pairs, log)
}
MADE_BY_HEADWAY = {
    "baseline": "test {cases} --json",
    "fmu": "export --format fmu --out PATH",
    "trace": "run {drive} --trace PATH",
    "policy": "train --refine off --steps 200 --hidden {n},{n} --out PATH",
}
SUFFIXES = {
    "pairs": ".csv",
    "log": ".csv",
    "trace": ".csv",
    "baseline": ".json",
    "fmu": ".fmu",
    "policy": "",
    "files": "",
}


def measure(command: list[str]) -> str:
    """Return the time, the cores kept busy and the peak memory."""
    with tempfile.TemporaryDirectory() as outputs, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=outputs, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if (code := os.waitstatus_to_exitcode(status)) not in (0, 1):  # 1 is a failed case
            errors.seek(0)
            sys.exit(f"{shlex.join(command)} exited with {code}: {errors.read()}")
    return f"{seconds:6.2f} s {(usage.ru_utime + usage.ru_stime) / seconds:4.1f} cores {usage.ru_maxrss / 1024:5.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("headway", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--inputs", type=Path, metavar="DIR", help="keep the inputs here, for the next time")
    arguments = parser.parse_intermixed_args()
    headway = arguments.headway.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        directory = (arguments.inputs or Path(scratch)).resolve()
        directory.mkdir(exist_ok=True)
        for name, usual, command in JOBS:
            if any(word in name for word in arguments.words or [""]):
                lines = [command.format_map(Inputs(headway, directory, n)) for n in (usual, 10 * usual)]
                figures = (measure([str(headway), *shlex.split(line)]) for line in lines)
                print(f"{name:32}{usual:>10,}", *figures, sep="  |", flush=True)


if __name__ == "__main__":
    main()
