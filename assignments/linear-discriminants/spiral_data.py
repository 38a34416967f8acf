"""The data for the last question."""

import numpy as np

ARMS = 3


def three_spirals(rng, n, turns=1.0):
    """Draw n points on three interleaved spirals, within about 1 of the origin. Each call turns them by a new angle.

    An arm winds `turns` times round the origin: anticlockwise, or clockwise if that is negative.

    Returns:
        X: (n, 2) points, in no particular order.
        y: (n,) labels, 0 to 2: the arm that each point lies on.
    """
    y = rng.integers(0, ARMS, size=n)
    radius = rng.uniform(0.15, 1, size=n)
    angle = 2 * np.pi * (turns * radius + y / ARMS + rng.random())
    on_the_arms = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return on_the_arms + rng.normal(scale=0.03, size=(n, 2)), y
