import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_drops

from autograder import assert_close


@weight(3)
def test_both_modes(student, rng):
    """Dropout on images, with another p, forwards and backwards in both modes"""
    p, shape = float(rng.choice([0.6, 0.75])), (int(rng.integers(50, 60)), 3, 7, 6)
    X, grad_out = rng.uniform(1, 2, size=shape), rng.normal(size=shape)
    layer = student.modes.Dropout(p, rng)
    is_dropped = assert_drops(layer, X, p)
    assert_close(layer.backward(grad_out.copy()), np.where(is_dropped, 0, grad_out / (1 - p)), name="grad_X")
    assert_close(layer.forward(X.copy(), False), X, name="The output in evaluation mode")
    assert_close(layer.backward(grad_out.copy()), grad_out, name="grad_X in evaluation mode")
