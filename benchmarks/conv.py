"""Times Headway's convolutions beside PyTorch's, and prints a Markdown table.

A time is that of a convolution and its ReLU, forward and backward, with the gradients of the weights, the
bias and, where a case's name ends in 1, the input. PyTorch gets the faster of its two memory layouts. Linux only.
"""

import argparse
import os
import re
import statistics
import subprocess
import time

import torch

SECONDS = 0.1  # of each timing


def headway(test_binary: str) -> dict[str, float]:
    """Returns the seconds of each case of nn's BenchmarkConvolution, by its name."""
    command = [test_binary, "-test.run=NONE", "-test.bench=Convolution", f"-test.benchtime={SECONDS}s"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {
        name: float(ns) / 1e9 for name, ns in re.findall(r"Convolution/((?:\d+-){6}\d)\S*\s+\d+\s+(\S+) ns/op", output)
    }


def pytorch(name: str, layout: torch.memory_format) -> float:
    batch, side, channels, filters, size, stride, to_input = map(int, name.split("-"))
    conv = torch.nn.Conv2d(channels, filters, size, stride, padding=size // 2)
    conv.to(memory_format=layout)  # type: ignore[call-overload]  # documented, but missing from the annotations
    x = torch.randn(batch, channels, side, side).contiguous(memory_format=layout).requires_grad_(bool(to_input))
    dy = torch.randn_like(conv(x))
    parameters: list[torch.Tensor] = list(conv.parameters())

    def step() -> None:
        torch.autograd.grad(conv(x).relu_(), parameters + [x] * to_input, dy)

    step()  # oneDNN compiles its kernels on the first call
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        step()
        steps += 1
    return elapsed / steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test_binary", help="from `go test -c ./nn`")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--cores", type=int, default=1)
    args = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    torch.set_num_threads(args.cores)

    rounds: dict[str, list[list[float]]] = {}
    for _ in range(args.rounds):
        for name, ours in headway(args.test_binary).items():
            theirs = [pytorch(name, layout) for layout in (torch.contiguous_format, torch.channels_last)]
            rounds.setdefault(name, []).append([ours, *theirs])
    print(f"| batch-side-channels-filters-size-stride-input | Headway, ms | PyTorch {torch.__version__}, ms | ratio |")
    print("|---|---|---|---|")
    for name, times in rounds.items():
        ours, *theirs = map(statistics.median, zip(*times, strict=True))
        print(f"| {name} | {1e3 * ours:.2f} | {1e3 * min(theirs):.2f} | {min(theirs) / ours:.2f} |")


if __name__ == "__main__":
    main()
