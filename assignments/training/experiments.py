"""The write-up's experiments. Each runs your code and draws one figure. Start them with `python -m training`."""

import numpy as np
from course_data import load_digits, random_orders
from course_plots import draw_digits, draw_losses, draw_weights, panels, show
from training import convolution, digits, fitting, layers, modes, optimizers
from training_data import CURVATURES, shift_digits, valley_gradient

RADIUS = 0.1  # within which an optimizer has settled


def run_all():
    for experiment in (race, overfitting, normalisation, shifted):
        try:
            experiment()
        except NotImplementedError:
            print(f"Skipped the {experiment.__name__} experiment: it needs code that you have yet to write.")
        else:
            show(f"training_{experiment.__name__}.png")


def race():
    """Four optimizers in the valley, each at the best of 25 learning rates."""
    steps = {
        "plain": optimizers.sgd_step,
        "momentum": optimizers.momentum_step,
        "RMSProp": optimizers.rmsprop_step,
        "Adam": optimizers.adam_step,
    }
    paths = {name: _quickest_path(step) for name, step in steps.items()}
    across, up = np.meshgrid(np.linspace(-4.5, 2, 80), np.linspace(-1.3, 1.3, 80))
    heights = (CURVATURES[0] * across**2 + CURVATURES[1] * up**2) / 2
    for ax, (name, (time, lr, path)) in zip(panels(2, 2), paths.items()):
        ax.contour(across, up, heights, levels=[0.1, 0.5, 2, 6, 15, 35, 70], colors="lightgrey")
        ax.plot(*path[: time + 1].T, ".-", linewidth=0.7, markersize=3)
        ax.plot(0, 0, "k*", markersize=10)
        title = f"{name} at lr = {lr:.2g}:\n{time} steps to settle within {RADIUS}"
        ax.set(title=title, xlabel="$w_1$", ylabel="$w_2$")


def _quickest_path(step):
    runs = []
    for lr in np.geomspace(0.001, 1, 25):
        with np.errstate(all="ignore"):
            path = np.asarray(optimizers.descend(step, valley_gradient, np.array([-4.0, 1.0]), lr, 300))
        if np.all(np.abs(path) < 100):
            runs.append((optimizers.settling_time(path, RADIUS), lr, path))
    return min(runs, key=lambda run: run[0])


def overfitting():
    """A wide network on 150 digits, a fifth of them with a random label: alone, with weight decay, with dropout."""
    curves = {
        "No defence": _noisy_losses(decay=0, p=0),
        "Weight decay of 0.005": _noisy_losses(decay=0.005, p=0),
        "Dropout with p = 0.8": _noisy_losses(decay=0, p=0.8),
    }
    for ax, (title, (train, validation)) in zip(panels(1, 3), curves.items()):
        best = np.argmin(validation)
        ax.plot(best + 1, validation[best], "ko", zorder=3, label=f"lowest loss: {validation[best]:.2f}")
        draw_losses(ax, {"training": train, "validation": validation}, title)
        ax.set_ylim(0, 1.5)


def _noisy_losses(decay, p):
    rng = np.random.default_rng(0)
    X, y = load_digits()
    X, y, *validation = (np.array(part) for part in fitting.split(X[:650], y[:650], 500, rng))
    y[::5] = rng.integers(10, size=len(y[::5]))
    hidden = [layers.random_linear(64, 200, rng), layers.ReLU(), *([modes.Dropout(p, rng)] if p else [])]
    net = layers.Network([*hidden, layers.random_linear(200, 10, rng)])
    adam = optimizers.Optimizer(optimizers.adam_step, 0.003)
    return fitting.fit(net, adam, X, y, *validation, random_orders(rng, 150, len(X)), 30, decay, 150)


def normalisation():
    """A network of nine linear layers at three learning rates, without batch normalisation and with it."""
    curves = {
        title: {f"lr = {lr}": _deep_losses(lr, normalised) for lr in (0.01, 0.1, 0.7)}
        for title, normalised in [("Without BatchNorm", False), ("With BatchNorm", True)]
    }
    for ax, (title, losses) in zip(panels(1, 2), curves.items()):
        draw_losses(ax, losses, title)
        ax.set(ylim=(0, 2.6), ylabel="validation loss")


def _deep_losses(lr, normalised):
    rng = np.random.default_rng(0)
    X, y = load_digits()
    stack = []
    for _ in range(8):
        stack += [layers.random_linear(64, 64, rng), *([modes.BatchNorm(64)] if normalised else []), layers.ReLU()]
    net = layers.Network([*stack, layers.random_linear(64, 10, rng)])
    sgd, orders = optimizers.Optimizer(optimizers.sgd_step, lr), random_orders(rng, 12, 1000)
    return fitting.fit(net, sgd, X[:1000], y[:1000], X[1000:], y[1000:], orders, 50, 0, 12)[1]


def shifted():
    """Your network against two with no shared weights, on shifted digits."""
    rng = np.random.default_rng(0)
    X, y = load_digits()
    X = shift_digits(X, rng)
    nets = {"yours": digits.fit_shifted(X[:1000], y[:1000], rng)}
    for width in (12, 128):
        hidden = [layers.Flatten(), layers.random_linear(144, width, rng), layers.ReLU()]
        net = nets[f"{width} hidden units"] = layers.Network([*hidden, layers.random_linear(width, 10, rng)])
        adam = optimizers.Optimizer(optimizers.adam_step, 0.01)
        for order in random_orders(rng, 40, 1000):
            fitting.train_epoch(net, adam, X[:1000], y[:1000], order, 32, 1e-4)
    pages, bars, filters = panels(1, 3)
    draw_digits(pages, X[:16].reshape(16, -1), y[:16], title="Shifted digits", columns=4)
    names = [f"{name}\n{sum(map(np.size, net.get_params().values())):,} parameters" for name, net in nets.items()]
    accuracies = [np.mean(net.predict(X[1000:]) == y[1000:]) for net in nets.values()]
    bars.bar_label(bars.bar(names, accuracies), [f"{accuracy:.0%}" for accuracy in accuracies])
    bars.set(title="Accuracy on 300 unseen digits", ylim=(0, 1.1))
    bars.tick_params(axis="x", labelsize=8)
    first = nets["yours"].layers[0]
    if isinstance(first, convolution.Conv) and first.params["W"].shape[2] == first.params["W"].shape[3]:
        draw_weights(filters, first.params["W"].reshape(len(first.params["W"]), -1).T, "Your first filters")
