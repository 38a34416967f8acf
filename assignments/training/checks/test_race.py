import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_data import CURVATURES
from training_helpers import assert_same_path

from autograder import assert_close, assert_unchanged


@weight(2)
def test_descend(student, reference):
    """descend records the path of plain descent, and of momentum, down the valley"""
    for name in ("sgd_step", "momentum_step"):
        assert_same_path(student, reference, name, CURVATURES, np.array([-4.0, 1.0]), 0.015, 6)


@weight(2)
def test_settling_time(student):
    """settling_time waits until a path has arrived for good"""
    # The distances from the origin are 5, 0.5, 1.13, 1, 0.85 and 0.1.
    path = np.array([[3.0, 4.0], [0.3, -0.4], [-0.8, 0.8], [0.0, -1.0], [0.6, 0.6], [0.1, 0.0]])
    for radius, expected in [(1.1, 3), (0.9, 4), (1.0, 4), (6.0, 0), (0.05, 6)]:
        found = assert_unchanged(student.optimizers.settling_time, path, radius)
        assert_close(found, expected, name=f"The settling time for a radius of {radius}")
