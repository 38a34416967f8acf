"""Model-written, from the handout alone."""

import numpy as np


def sgd_step(w, grad, state, lr):
    return w - lr * grad, state


def momentum_step(w, grad, state, lr, beta=0.9):
    v = beta * state.get("v", 0) + grad
    return w - lr * v, {"v": v}


def rmsprop_step(w, grad, state, lr, rho=0.9, eps=1e-8):
    s = rho * state.get("s", 0) + (1 - rho) * grad**2
    return w - lr * grad / (np.sqrt(s) + eps), {"s": s}


def adam_step(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    t = state.get("t", 0) + 1
    m = beta1 * state.get("m", 0) + (1 - beta1) * grad
    s = beta2 * state.get("s", 0) + (1 - beta2) * grad**2
    m_hat, s_hat = m / (1 - beta1**t), s / (1 - beta2**t)
    return w - lr * m_hat / (np.sqrt(s_hat) + eps), {"t": t, "m": m, "s": s}


def descend(step, gradient, w, lr, steps):
    path, state = [w], {}
    for _ in range(steps):
        w, state = step(w, gradient(w), state, lr)
        path.append(w)
    return np.array(path)


def settling_time(path, radius):
    outside = np.flatnonzero(np.linalg.norm(path, axis=1) >= radius)
    return int(outside[-1]) + 1 if len(outside) else 0


class Optimizer:
    def __init__(self, step, lr):
        self.step, self.lr = step, lr
        self.states = {}

    def update(self, params, grads):
        updated = {}
        for name, w in params.items():
            updated[name], self.states[name] = self.step(w, np.asarray(grads[name]), self.states.get(name, {}), self.lr)
        return updated
