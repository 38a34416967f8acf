"""Redraw the write-up's figures. From the course folder:

PYTHONPATH=solutions/training:handout:assignments/training python solutions/training/figures.py
"""

from functools import partial
from pathlib import Path
from unittest.mock import patch

import experiments
import matplotlib.pyplot as plt
import numpy as np
from course_data import load_digits
from training import convolution
from training_data import shift_digits

ASSIGNMENT = Path(__file__).resolve().parents[2] / "assignments" / "training"
read_digits = partial(load_digits, ASSIGNMENT / "data/digits.csv")


def sharing():
    """One digit in two places: the response moves with it, and its maximum stays."""
    X, y = read_digits()
    seven = X[list(y).index(7)].reshape(8, 8)
    pages = np.array([[np.pad(seven, pad)] for pad in ([(1, 3), (0, 4)], [(3, 1), (4, 0)])])
    W = np.array([[[[-1.0, -1.0, 2.0], [-1.0, 2.0, -1.0], [2.0, -1.0, -1.0]]]])
    responses = convolution.convolve(pages, W, np.zeros(1))
    _, axes = plt.subplots(1, 5, figsize=(10, 2.4), layout="constrained")
    axes[0].imshow(W[0, 0], cmap="RdBu_r", vmin=-3, vmax=3)
    axes[0].set_title("a filter")
    for page, response, left, right in zip(pages, responses, axes[1::2], axes[2::2]):
        left.imshow(page[0], cmap="gray_r")
        left.set_title("an image")
        right.imshow(response[0], cmap="RdBu_r", vmin=-4, vmax=4)
        right.set_title(f"output: at most {response.max():.2f}")
    for ax in axes:
        ax.set(xticks=[], yticks=[])


def shifted():
    X, _ = read_digits()
    _, axes = plt.subplots(1, 10, figsize=(10, 1.15), layout="constrained")
    for ax, page in zip(axes, shift_digits(X[:10], np.random.default_rng(0))):
        ax.imshow(page[0], cmap="gray_r")
        ax.set(xticks=[], yticks=[])


if __name__ == "__main__":
    with patch.object(experiments, "load_digits", read_digits):
        for draw in (experiments.race, experiments.overfitting, experiments.normalisation, sharing, shifted):
            draw()
            plt.savefig(ASSIGNMENT / "figures" / f"{draw.__name__}.png", dpi=80)
            plt.close()
