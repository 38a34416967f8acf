import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_backward, assert_same_forward, batch_norms

from autograder import assert_close

N, D = 6, 4


def batch(rng, N):
    """Columns with means and spreads of their own."""
    return rng.normal(loc=[2, -1, 0, 5], scale=[1, 3, 0.1, 0.5], size=(N, D))


@weight(2)
def test_training_mode(student, reference, rng):
    """In training, BatchNorm standardises by the batch"""
    yours, ours = batch_norms(student, reference, rng, D)
    assert_same_forward(yours, ours, batch(rng, N), True)
    # A column that never varies needs eps, and a large eps shows where it is added.
    yours, ours = batch_norms(student, reference, rng, D, 0.1, 0.2)
    assert_same_forward(yours, ours, batch(rng, 3) * [1, 0, 1, 1], True)


@weight(3)
def test_running_statistics(student, reference, rng):
    """BatchNorm updates its running statistics in training, and only uses them in evaluation"""
    yours, ours = batch_norms(student, reference, rng, D, 0.3)
    for size, training in [(N, True), (3, True), (5, False), (1, False)]:
        assert_same_forward(yours, ours, batch(rng, size), training)
        mode = "training" if training else "evaluation"
        assert_close(yours.statistics, ours.statistics, name=f"After a batch in {mode} mode, statistics")


@weight(3)
def test_backward(student, reference, rng):
    """BatchNorm.backward gives the three gradients of the latest training batch"""
    yours, ours = batch_norms(student, reference, rng, D)
    for size in (N, 3):
        assert_same_backward(yours, ours, batch(rng, size), rng.normal(size=(size, D)), True)


@weight(1)
def test_backward_in_evaluation(student, reference, rng):
    """After a forward in evaluation mode, BatchNorm.backward treats the statistics as constants"""
    yours, ours = batch_norms(student, reference, rng, D)
    for layer in (yours, ours):
        layer.forward(np.arange(3.0 * D).reshape(3, D), True)
    assert_same_backward(yours, ours, batch(rng, N), rng.normal(size=(N, D)), False)
