"""Known mistakes in the question `optimizers`, model-written from general knowledge of such courses."""

import numpy as np
from training.optimizers import adam_step, momentum_step

from autograder import mistake


@mistake(
    "optimizers.momentum_step",
    "Your velocity is a running mean. Here the gradient is added whole, with no factor of 1 - beta.",
)
def velocity_is_a_mean(w, grad, state, lr, beta=0.9):
    return momentum_step(w, (1 - beta) * grad, state, lr, beta)


@mistake(
    "optimizers.momentum_step",
    "Your second step has forgotten the first. Put the new velocity in the state that you return, and read it back.",
)
def velocity_forgotten(w, grad, state, lr, beta=0.9):
    return momentum_step(w, grad, {}, lr, beta)


@mistake("optimizers.rmsprop_step", "Your eps is under the root. Add it after taking the root.")
def rmsprop_eps_under_root(w, grad, state, lr, rho=0.9, eps=1e-8):
    s = rho * state.get("s", 0) + (1 - rho) * grad**2
    return w - lr * grad / np.sqrt(s + eps), {"s": s}


@mistake(
    "optimizers.adam_step",
    "Your means are not corrected for having started at zero. Divide each by its own 1 - beta**t.",
)
def no_bias_correction(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    _, state = adam_step(w, grad, state, lr, beta1, beta2, eps)
    return w - lr * state["m"] / (np.sqrt(state["s"]) + eps), state


@mistake(
    "optimizers.adam_step",
    "Every step is corrected as if it were the first. Keep t in the state, and raise the betas to that power.",
)
def step_count_stuck(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    return adam_step(w, grad, state | {"t": 0}, lr, beta1, beta2, eps)


@mistake(
    "optimizers.adam_step",
    "You remember the corrected means, so the corrections pile up. Keep m and s as they were before dividing.",
)
def corrections_remembered(w, grad, state, lr, beta1=0.9, beta2=0.999, eps=1e-8):
    w, state = adam_step(w, grad, state, lr, beta1, beta2, eps)
    t = state["t"]
    return w, {"t": t, "m": state["m"] / (1 - beta1**t), "s": state["s"] / (1 - beta2**t)}
