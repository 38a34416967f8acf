import pytest
from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_steps


@weight(6)
@pytest.mark.parametrize(
    "name, decays, has_eps",
    [("momentum_step", 1, 0), ("rmsprop_step", 1, 1), ("adam_step", 2, 1)],
    ids=["momentum", "RMSProp", "Adam"],
)
def test_steps(student, reference, rng, name, decays, has_eps):
    """Each step on another array, with other settings"""
    shape = different_sizes(rng, int(rng.integers(1, 4)))
    settings = *rng.uniform(0.5, 0.95, size=decays), *rng.uniform(0.001, 0.1, size=has_eps)
    w, *grads = rng.normal(size=(5, *shape))
    assert_same_steps(student, reference, name, w, grads, rng.uniform(0.05, 0.5), *settings)
