import pytest
from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_backward, assert_same_forward, batch_norms


def other_layers(student, reference, rng):
    N, D = different_sizes(rng, 2)
    return (N, D), *batch_norms(student, reference, rng, D, rng.uniform(0.05, 0.4), rng.uniform(0.001, 0.1))


@weight(2)
def test_forward(student, reference, rng):
    """BatchNorm.forward in both modes, with other settings"""
    shape, yours, ours = other_layers(student, reference, rng)
    for training in (True, True, False, False):
        assert_same_forward(yours, ours, rng.normal(1, 2, size=shape), training)


@weight(3)
@pytest.mark.parametrize(
    "modes", [(True,), (False, True), (True, False)], ids=["training", "back to training", "evaluation"]
)
def test_backward(student, reference, rng, modes):
    """BatchNorm.backward in both modes, with other settings"""
    shape, yours, ours = other_layers(student, reference, rng)
    X, grad_out = rng.normal(1, 2, size=(2, *shape))
    for training in modes[:-1]:
        ours.forward(-X, training)
        yours.forward(-X, training)
    assert_same_backward(yours, ours, X, grad_out, modes[-1])
