"""Pictures that the assignments share. Each `draw_` function draws on axes from `panels`.

matplotlib is imported only on use, so that importing this module does not slow down the checks.
"""

import math
import sys
import traceback

import numpy as np


def explain_unwritten_code():
    """From now on, a program that reaches a stub ends with one sentence, and not with a traceback."""

    def report(kind, error, trace):
        if kind is not NotImplementedError:
            return sys.__excepthook__(kind, error, trace)
        stub = traceback.extract_tb(trace)[-1]
        print(f"The demo stopped at {stub.name}, line {stub.lineno}, which you have yet to write.")

    sys.excepthook = report


def panels(rows, columns):
    """Start a figure, and return its axes as a flat list."""
    import matplotlib.pyplot as plt

    _, axes = plt.subplots(rows, columns, figsize=(4.5 * columns, 3.8 * rows), layout="constrained", squeeze=False)
    return list(axes.flat)


def show(path):
    """Save the current figure as a PNG at `path`, and display it if there is a screen or a notebook."""
    import matplotlib.pyplot as plt

    plt.savefig(path, dpi=110)
    print(f"Saved the figure as {path}")
    if plt.get_backend().lower() != "agg":  # what matplotlib picks when there is no screen
        plt.show()
    plt.close()


def draw_losses(ax, curves, title="Training loss"):
    """Draw a line for each entry of `curves`, a dict from a label to the loss after each epoch."""
    for label, losses in curves.items():
        ax.plot(np.arange(1, len(losses) + 1), losses, label=label)
    ax.set(title=title, xlabel="epoch", ylabel="loss")
    ax.locator_params(axis="x", integer=True)
    ax.legend()


def draw_boundary(ax, predict, X, y, title=""):
    """Draw the points X, (N, 2), coloured by their labels y, over the region that `predict` gives to each class.

    `predict` is called once, with a (G, 2) grid of points, and returns G labels. Labels run from 0 to 9 at most.
    """
    X = np.asarray(X)
    margin = 0.08 * np.ptp(X, axis=0)
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 150).T)
    regions = np.reshape(predict(np.column_stack([across.ravel(), up.ravel()])), across.shape).astype(int)
    for label in np.unique(regions):
        ax.contourf(across, up, regions == label, levels=[0.5, 1.5], colors=f"C{label}", alpha=0.18)
    for label in np.unique(y).astype(int):
        ax.scatter(*X[np.equal(y, label)].T, s=14, color=f"C{label}", marker="o^sDvP*X<>"[label], linewidths=0)
    ax.set(title=title, xlim=(across.min(), across.max()), ylim=(up.min(), up.max()))


def draw_digits(ax, X, captions=(), title="Digits", columns=8):
    """Draw each row of X, (N, 64), as an image, with its caption underneath."""
    _draw_tiles(ax, X, captions, title, columns, cmap="gray_r", vmin=0, vmax=1)


def draw_weights(ax, W, title="Weights into each hidden unit", columns=8):
    """Draw each column of W, (64, M), as an image: red is positive and blue is negative."""
    largest = np.abs(W).max()
    _draw_tiles(ax, np.transpose(W), (), title, columns, cmap="RdBu_r", vmin=-largest, vmax=largest)


def draw_confusion(ax, predicted, labels, title="Confusion matrix"):
    """Draw how often each true class (a row) was given each prediction (a column)."""
    classes = range(max(np.max(predicted), np.max(labels)) + 1)
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, (labels, predicted), 1)
    ax.imshow(counts, cmap="Blues")
    for row, column in np.argwhere(counts):
        colour = "white" if counts[row, column] > counts.max() / 2 else "black"
        ax.text(column, row, counts[row, column], ha="center", va="center", color=colour, fontsize=8)
    ax.set(title=title, xlabel="predicted", ylabel="true", xticks=classes, yticks=classes)


def _draw_tiles(ax, images, captions, title, columns, **colours):
    """Lay out flattened square images on a grid of unit cells."""
    row_height = 1.25 if len(captions) else 1
    for index, image in enumerate(images):
        left, top = index % columns, index // columns * row_height
        side = math.isqrt(len(image))
        ax.imshow(np.reshape(image, (side, side)), extent=(left, left + 0.9, top + 0.9, top), **colours)
        if len(captions):
            ax.text(left + 0.45, top + 0.94, captions[index], ha="center", va="top", fontsize=8)
    rows = max(1, math.ceil(len(images) / columns))
    ax.set(title=title, xlim=(0, columns), ylim=(rows * row_height, 0))
    ax.set_axis_off()
