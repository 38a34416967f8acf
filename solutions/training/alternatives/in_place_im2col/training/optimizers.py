"""Model-written. States are updated in place, and Adam keeps the betas' powers rather than a count."""

import numpy as np


def sgd_step(w, grad, state, lr):
    return w - lr * grad, state


def momentum_step(w, grad, state, lr, beta=0.9):
    velocity = state.setdefault("velocity", np.zeros_like(w))
    velocity *= beta
    velocity -= lr * grad
    return [w + velocity, state]


def rmsprop_step(w, grad, state, lr, rho=0.9, eps=1e-8):
    square = state.setdefault("square", np.zeros_like(w))
    square += (1 - rho) * (grad * grad - square)
    return w - lr / (eps + square**0.5) * grad, state


def adam_step(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    if not state:
        state.update(means=[np.zeros_like(w), np.zeros_like(w)], powers=np.ones(2))
    state["powers"] *= beta1, beta2
    for mean, beta, new in zip(state["means"], (beta1, beta2), (grad, grad * grad)):
        mean += (1 - beta) * (new - mean)
    first, second = (mean / (1 - power) for mean, power in zip(state["means"], state["powers"]))
    return w - lr * first / (second**0.5 + eps), state


def descend(step, gradient, w, lr, steps):
    path, state = np.tile(w, (steps + 1, 1)), {}
    for t in range(steps):
        path[t + 1], state = step(path[t], gradient(path[t]), state, lr)
    return path.tolist()


def settling_time(path, radius):
    time = len(path)
    while time and np.sqrt(path[time - 1] @ path[time - 1]) < radius:
        time -= 1
    return np.int32(time)


class Optimizer:
    def __init__(self, step, lr):
        self.step, self.lr, self.states = step, lr, {}

    def update(self, params, grads):
        results = {key: self.step(params[key], grads[key], self.states.get(key, {}), self.lr) for key in params}
        self.states = {key: state for key, (_, state) in results.items()}
        return {key: w for key, (w, _) in results.items()}
