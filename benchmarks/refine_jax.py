"""Times refinement in JAX on the paper's benchmark, and writes the policy for headway eval.

It has Headway's traffic, car, features, guard, reward and optimiser, but of the shield
only the comfort limits. START is a policy of "headway train --preset paper --refine off".
"""

import argparse
import json
import time
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

STEP, STEPS, LAG, LEAD_LAG, CRAWL = 0.1, 3000, 0.55, 1.05, 3.333
# The lead's cycle: each segment's last chunk, change of speed, and speed at the start.
ENDS = np.array([3, 5, 8, 11, 13, 16, 17, 19, 24, 25, 26, 28, 30, 36.0])
CHANGES = np.array([3.467, 0, 7.533, 0, -16.5, 0, 10.4, 0.3, 2, 0, -10.6, 15.3, 0, -6.833])
SPEEDS = np.array([9, 19.4, 19.4, 42, 42, 9, 9, 19.4, 20, 30, 30, 19.4, 50, 50])
MEMORY_LAGS, MEMORY_SCALES = 0.3 * 2.5 ** np.arange(6), 3 * 0.6 ** np.arange(6)

Layers = list[Array]  # each has a row for each output, which ends in the bias


class Car(NamedTuple):
    speed: Array
    accel: Array


class State(NamedTuple):
    ego: Car
    lead: Car
    gap: Array
    lead_command: Array
    memory: Array  # the lead's speed through six lags
    activity: Array


class Moments(NamedTuple):
    """SOAP's state for one layer."""

    mean: Array
    square: Array
    rows: Array
    cols: Array
    row_basis: Array
    col_basis: Array


def drive(car: Car, command: Array, lag: float) -> tuple[Car, Array]:
    """Returns the car one step on, and how far it has gone."""
    response, behind = 1 - np.exp(-STEP / lag), lag * (car.accel - command)
    speed = car.speed + command * STEP + behind * response
    distance = STEP * (car.speed + command * STEP / 2) + behind * (STEP - lag * response)
    accel = jnp.where(speed > 0, car.accel + (command - car.accel) * response, 0)
    return Car(jnp.maximum(speed, 0), accel), jnp.maximum(distance, 0)


def gap_to_keep(speed: Array) -> Array:
    return 3.2 * jnp.maximum(0, 1 - speed / CRAWL) + 2 * speed


def squash(x: Array, width: float = 1) -> Array:
    return x / jnp.sqrt(1 + jnp.abs(x) / width)


def request(layers: Layers, s: State, keep: Array, low: Array, high: Array) -> Array:
    """The features v2 with one car ahead and no set speed, the network, and its guard."""
    (speed, accel), gap = s.ego, s.gap
    opening, below, above = s.lead.speed - speed, accel - low, high - accel
    ego = [
        squash(6 * (jnp.minimum(gap / keep, 6) - 1)),
        squash((gap - keep) / 4) / 2,
        squash(opening, 4),
        squash(10 * opening / jnp.maximum(gap, 1)),
        squash(jnp.minimum(opening, 0) ** 2 / (2 * jnp.maximum(gap - 3, 1))),
        squash(1.5 * accel, 4),
        speed / 15 - 1,
        4 / (2 + speed),
        *jnp.array([0.25, 0, 0]),
        squash(below) - 1,
        squash(above) - 1,
        jnp.log((jnp.maximum(below, 0) + 0.05) / (jnp.maximum(above, 0) + 0.05)) / 2,
        *jnp.zeros(2),
        squash(s.lead.accel, 4),
    ]
    bands = -jnp.diff(s.memory, prepend=s.lead.speed[None]) * MEMORY_SCALES
    slow = bands[4:] / jnp.sqrt(1 + bands[4:] ** 2)
    x = jnp.concatenate([jnp.stack(ego), squash(bands[:4], 4), slow, 2 * s.activity[None], jnp.zeros(8)])
    for layer in layers[:-1]:
        x = jax.nn.relu(layer[:, :-1] @ x + layer[:, -1])
    return low + (high - low) * jax.nn.sigmoid(layers[-1][0, :-1] @ x + layers[-1][0, -1])


def episode_cost(layers: Layers, key: Array, reward: dict[str, float]) -> Array:
    start_key, swap_key = jax.random.split(key)
    u = jax.random.uniform(start_key, (6,))
    chunk, scale, segment = 10 + 10 * u[0], 0.5 + 0.5 * u[1], (u[2] * len(ENDS)).astype(int)
    chunks = (jnp.asarray(ENDS)[segment] + STEP * jnp.arange(1, STEPS + 1) / chunk) % ENDS[-1]
    wanted = scale * jnp.asarray(CHANGES)[jnp.searchsorted(ENDS, chunks)] / chunk
    lead_speed = jnp.maximum(0, jnp.asarray(SPEEDS)[segment] - 8 + 18 * u[3])
    speed, zero = jnp.maximum(1, lead_speed - 20 + 26 * u[4]), jnp.zeros(())
    start = State(
        Car(speed, zero), Car(lead_speed, zero), speed * (1 + 9 * u[5]) + 3, zero, jnp.full(6, lead_speed), zero
    )

    def headway(s: State) -> Array:
        return jnp.clip(2 * s.gap / gap_to_keep(s.ego.speed), 0, 10.01)

    def step(s: State, inputs: tuple[Array, Array]) -> tuple[State, Array]:
        want, dice = inputs
        fast = jnp.clip((s.ego.speed - 5) / 15, 0, 1)
        change = (5 - 2.5 * fast) * STEP / (1 - np.exp(-STEP / LAG))
        low, high = jnp.clip(s.ego.accel + jnp.array([-1, 1]) * change, jnp.maximum(1.5 * fast - 5, -4.5), 3)
        ego, distance = drive(s.ego, request(layers, s, gap_to_keep(s.ego.speed), low, high), LAG)
        lead_command = jnp.clip(want, s.lead_command - 4 * STEP, s.lead_command + 4 * STEP)
        lead, lead_distance = drive(s.lead, lead_command, LEAD_LAG)
        moved = s._replace(ego=ego, lead=lead, gap=s.gap + lead_distance - distance, lead_command=lead_command)
        cost = (
            reward["accel"] * ego.accel**2
            + reward["jerk"] * jnp.where(ego.speed > 0, (ego.accel - s.ego.accel) / STEP, 0) ** 2
            + reward["gap"] * (headway(moved) - 2) ** 2
            + reward["intrusion"] * jnp.maximum(0, jnp.minimum(headway(s), 2) - headway(moved))
        )

        # Another car may take the lead's place. No gradient goes back past that.
        swap, closing = (dice[0] < 0.0008333) & (ego.speed > CRAWL), ego.speed - lead.speed
        least = jnp.where(closing > 5, 1, jnp.where(closing > 2.5, 0.75, 0))
        gap = jnp.maximum(ego.speed * (1 + 6 * dice[1]), least * moved.gap)
        jump = jnp.maximum(10.5 * dice[2] - 4.5, jnp.where(closing > 5, 0, jnp.where(closing > 2.5, -2.5, -4.5)))
        new = lead._replace(speed=jnp.maximum(CRAWL, lead.speed + jump))
        swapped = jax.lax.stop_gradient(moved._replace(lead=new, gap=gap, memory=jnp.full(6, new.speed)))
        s = jax.tree.map(lambda a, b: jnp.where(swap, a, b), swapped, moved)

        memory = s.memory + (s.lead.speed - s.memory) * STEP / (MEMORY_LAGS + STEP / 2)
        activity = s.activity + (jnp.minimum(jnp.abs(memory[1] - memory[2]), 2) - s.activity) * STEP / 20.05
        lead, memory, activity = jax.lax.stop_gradient((s.lead, memory, activity))
        return s._replace(lead=lead, memory=memory, activity=activity), cost

    return jax.lax.scan(step, start, (wanted, jax.random.uniform(swap_key, (STEPS, 3))))[1].mean()


def soap(m: Moments, g: Array, count: Array) -> tuple[Moments, Array]:
    """Returns the next state, and the step up a gradient for a learning rate of 1."""
    mean = 0.9 * m.mean + 0.1 * g
    square = 0.98 * m.square + 0.02 * (m.row_basis.T @ g @ m.col_basis) ** 2
    rotated = m.row_basis.T @ mean @ m.col_basis / jnp.sqrt(square + 1e-6 * square.mean() + 1e-30)
    direction = m.row_basis @ rotated @ m.col_basis.T * jnp.sqrt(1 - 0.98**count) / (1 - 0.9**count)
    rows, cols = 0.98 * m.rows + 0.02 * g @ g.T, 0.98 * m.cols + 0.02 * g.T @ g
    due = (count < 10) | (count % 10 == 0)
    bases = jax.lax.cond(
        due, lambda: (jnp.linalg.eigh(rows)[1], jnp.linalg.eigh(cols)[1]), lambda: (m.row_basis, m.col_basis)
    )
    return Moments(mean, square, rows, cols, *bases), direction


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("start", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--updates", type=int, help="default: refine.updates of the policy's settings")
    parser.add_argument("--episodes", type=int, help="default: its refine.episodes")
    args = parser.parse_args()
    policy = json.loads(args.start.read_text())
    settings = policy["settings"]
    updates, episodes = args.updates or settings["refine"]["updates"], args.episodes or settings["refine"]["episodes"]

    def update(layers: Layers, moments: list[Moments], count: Array) -> tuple[Layers, list[Moments]]:
        keys = jax.random.split(jax.random.fold_in(jax.random.key(settings["training"]["seed"]), count), episodes)
        gradients = jax.vmap(jax.grad(lambda layers, key: episode_cost(layers, key, settings["reward"])), (None, 0))(
            layers, keys
        )
        lengths = jnp.sqrt(sum((g**2).sum((1, 2)) for g in gradients))
        weights = jnp.minimum(1, jnp.median(lengths) / 2 / lengths) ** 0.6
        rate = settings["refine"]["rate"] * jnp.minimum(count / 10, 1 - (count - 1) / updates)
        steps = [soap(m, jnp.tensordot(weights, g, 1), count) for m, g in zip(moments, gradients, strict=True)]
        return [w - rate * direction for w, (_, direction) in zip(layers, steps, strict=True)], [m for m, _ in steps]

    layers = [jnp.asarray(np.column_stack([layer["weights"], layer["bias"]])) for layer in policy["layers"]]
    moments = [Moments(0 * w, 0 * w, *(k * jnp.eye(n) for k in (0, 1) for n in w.shape)) for w in layers]
    started = time.perf_counter()
    compiled = jax.jit(update).lower(layers, moments, jnp.int32(1)).compile()
    ready = time.perf_counter()
    for count in range(1, updates + 1):
        layers, moments = compiled(layers, moments, jnp.int32(count))
    layers[0].block_until_ready()
    print(json.dumps({"compile_seconds": ready - started, "seconds": time.perf_counter() - ready}))

    # A policy is checked against its example as it loads, which also checks the features above.
    x = policy["example"]["input"] = policy["example"]["input"] | {"time_gap_s": 2, "set_speed_mps": 200}
    ego, lead = (
        Car(jnp.float32(x[f"{car}_speed_mps"]), jnp.float32(x[f"{car}_accel_mps2"])) for car in ("ego", "lead")
    )
    state = State(ego, lead, jnp.float32(x["gap_m"]), lead.accel, jnp.full(6, lead.speed), jnp.zeros(()))
    policy["example"]["request_mps2"] = float(
        request(layers, state, gap_to_keep(ego.speed), x["low_mps2"], x["high_mps2"])
    )
    policy["layers"] = [{"weights": w[:, :-1].tolist(), "bias": w[:, -1].tolist()} for w in layers]
    args.out.write_text(json.dumps(policy))


if __name__ == "__main__":
    main()
