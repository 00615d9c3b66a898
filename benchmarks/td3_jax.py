"""Times TD3 in JAX on a pendulum, with the whole loop compiled.

Usage: td3_jax.py WIDTH UPDATES INPUTS
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Generic, TypedDict, TypeVar

import jax
import jax.numpy as jnp
from jax import Array

WIDTH, UPDATES, OBS = map(int, sys.argv[1:])
BATCH, WARMUP, EPISODE = 256, 1000, 200
DISCOUNT, POLYAK, RATE = 0.99, 0.005, 3e-4

Network = list[tuple[Array, Array]]  # each layer's weights and bias
Params = TypeVar("Params", Network, list[Network])


class Learner(TypedDict, Generic[Params]):
    """Parameters, their target copy, and Adam's moments and step count."""

    net: Params
    target: Params
    m: Params
    v: Params
    t: Array


class State(TypedDict):
    actor: Learner[Network]
    critics: Learner[list[Network]]
    replay: Array
    pendulum: Array
    steps: Array


def network(key: Array, sizes: list[int]) -> Network:
    def layer(key: Array, n: int, m: int) -> tuple[Array, Array]:
        return jax.random.uniform(key, (n, m), minval=-1) / n**0.5, jnp.zeros(m)

    keys = jax.random.split(key, len(sizes) - 1)
    return [layer(*args) for args in zip(keys, sizes[:-1], sizes[1:], strict=True)]


def forward(net: Network, x: Array) -> Array:
    for weights, bias in net[:-1]:
        x = jax.nn.relu(x @ weights + bias)
    weights, bias = net[-1]
    return x @ weights + bias


def act(actor: Network, obs: Array) -> Array:
    return jnp.tanh(forward(actor, obs))


def value(critic: Network, obs: Array, action: Array) -> Array:
    return forward(critic, jnp.concatenate([obs, action], -1))[..., 0]


def learner(net: Params) -> Learner[Params]:
    zeros = jax.tree.map(jnp.zeros_like, net)
    return {"net": net, "target": net, "m": zeros, "v": zeros, "t": jnp.float32(0)}


def adam(state: Learner[Params], loss: Callable[[Params], Array]) -> Learner[Params]:
    grad, t = jax.grad(loss)(state["net"]), state["t"] + 1
    m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, state["m"], grad)
    v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, state["v"], grad)
    rate = RATE * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
    net = jax.tree.map(lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-8), state["net"], m, v)
    return {**state, "net": net, "m": m, "v": v, "t": t}


def follow(state: Learner[Params]) -> Learner[Params]:
    return {**state, "target": jax.tree.map(lambda t, p: t + POLYAK * (p - t), state["target"], state["net"])}


def observe(pendulum: Array) -> Array:
    """Repeats the usual three values, to fill the inputs."""
    angle, speed = pendulum
    return jnp.resize(jnp.stack([jnp.cos(angle), jnp.sin(angle), speed]), OBS)


def explore(s: State, key: Array) -> State:
    """Takes one step, and stores it as a row: observation, action, reward, next observation."""
    reset_key, noise_key = jax.random.split(key)
    start = jax.random.uniform(reset_key, (2,), minval=-1) * jnp.array([jnp.pi, 1])
    angle, speed = before = jnp.where(s["steps"] % EPISODE == 0, start, s["pendulum"])
    action = jnp.clip(act(s["actor"]["net"], observe(before)) + 0.1 * jax.random.normal(noise_key, (1,)), -1, 1)
    torque = 2 * action[0]
    cost = ((angle + jnp.pi) % (2 * jnp.pi) - jnp.pi) ** 2 + 0.1 * speed**2 + 0.001 * torque**2
    speed = jnp.clip(speed + 0.05 * (15 * jnp.sin(angle) + 3 * torque), -8, 8)
    after = jnp.stack([angle + 0.05 * speed, speed])
    row = jnp.concatenate([observe(before), action, -cost[None], observe(after)])
    return {**s, "pendulum": after, "replay": s["replay"].at[s["steps"]].set(row), "steps": s["steps"] + 1}


def update_critics(s: State, key: Array) -> tuple[State, Array]:
    step_key, batch_key, noise_key = jax.random.split(key, 3)
    s = explore(s, step_key)
    rows = s["replay"][jax.random.randint(batch_key, (BATCH,), 0, s["steps"])]
    obs, action, reward, after = jnp.split(rows, [OBS, OBS + 1, OBS + 2], axis=1)
    noise = jnp.clip(0.2 * jax.random.normal(noise_key, action.shape), -0.5, 0.5)
    next_action = jnp.clip(act(s["actor"]["target"], after) + noise, -1, 1)
    target = reward[:, 0] + DISCOUNT * jnp.minimum(*(value(c, after, next_action) for c in s["critics"]["target"]))

    def loss(critics: list[Network]) -> Array:
        return sum(jnp.mean((value(c, obs, action) - target) ** 2) for c in critics)

    return {**s, "critics": adam(s["critics"], loss)}, obs


def two_updates(s: State, key: Array) -> State:
    for update_key in jax.random.split(key):
        s, obs = update_critics(s, update_key)
    actor = adam(s["actor"], lambda net: -jnp.mean(value(s["critics"]["net"][0], obs, act(net, obs))))
    return {**s, "actor": follow(actor), "critics": follow(s["critics"])}


def repeat(step: Callable[[State, Array], State], s: State, key: Array, times: int) -> State:
    s, _ = jax.lax.scan(lambda s, key: (step(s, key), None), s, jax.random.split(key, times))
    return s


def main() -> None:
    rounds = UPDATES // 2
    keys = jax.random.split(jax.random.key(0), 5)
    s: State = {
        "actor": learner(network(keys[0], [OBS, WIDTH, WIDTH, 1])),
        "critics": learner([network(key, [OBS + 1, WIDTH, WIDTH, 1]) for key in keys[1:3]]),
        "replay": jnp.zeros((WARMUP + 2 * rounds, 2 * OBS + 2)),
        "pendulum": jnp.zeros(2),
        "steps": jnp.int32(0),
    }
    jitted = jax.jit(repeat, static_argnums=(0, 3))
    s = jax.block_until_ready(jitted(explore, s, keys[3], WARMUP))
    train = jitted.lower(two_updates, s, keys[4], rounds).compile()

    start = time.perf_counter()
    s = jax.block_until_ready(train(s, keys[4]))
    seconds = time.perf_counter() - start
    last_return = float(s["replay"][-EPISODE:, OBS + 1].sum())
    print(json.dumps({"updates_per_second": 2 * rounds / seconds, "last_return": last_return}))


if __name__ == "__main__":
    main()
