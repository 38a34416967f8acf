import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from plane_helpers import GROUPS, assert_fits


@weight(3)
def test_accuracy(student, reference, rng):
    """fit_plane reaches its target with a width of 10, on two pockets that are turned and moved"""
    two_pockets, width, target = GROUPS["two pockets"][-1]
    # Far enough from the handout's that weights trained on those are of no use.
    angle, shift = rng.uniform(0.25, 0.75) * np.pi, rng.uniform(-0.2, 0.2, size=2)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    def turned_pockets(rng, n):
        X, y = two_pockets(rng, n)
        return X @ turn + shift, y

    assert_fits(student, reference, rng, (turned_pockets, width, target))
