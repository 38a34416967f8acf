import numpy as np
from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_path

from autograder import assert_close


@weight(1)
def test_descend(student, reference, rng):
    """descend with momentum, down another valley"""
    D, steps = different_sizes(rng, 2)
    assert_same_path(student, reference, "momentum_step", rng.uniform(1, 50, size=D), rng.normal(size=D), 0.01, steps)


@weight(1)
def test_settling_time(student, reference, rng):
    """settling_time on other paths"""
    for radius in rng.uniform(0.05, 0.5, size=3):
        path = rng.normal(size=(40, 3)) * 0.85 ** np.arange(40)[:, None]
        expected = reference.optimizers.settling_time(path, radius)
        assert_close(student.optimizers.settling_time(path, radius), expected)
