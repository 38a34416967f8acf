import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_drops, assert_unrelated

from autograder import assert_close, assert_unchanged, require


@weight(3)
def test_forward(student, rng):
    """Dropout silences a fresh choice of entries in training, and none in evaluation"""
    X = rng.uniform(1, 2, size=(100, 80)) * rng.choice([-1, 1], size=(100, 80))
    layer, twin = (student.modes.Dropout(0.3, np.random.default_rng(7)) for _ in range(2))
    first, second = assert_drops(layer, X, 0.3), assert_drops(layer, X, 0.3)
    assert_unrelated(first, second, 0.3, "two calls")
    assert_unrelated(first[1:], first[:-1], 0.3, "every example")
    assert_unrelated(first[:, 1:], first[:, :-1], 0.3, "every column")
    require(
        np.array_equal(assert_drops(twin, X, 0.3), first),
        "Two layers with the same seed drop different entries.",
        hint="Draw only from self.rng.",
    )
    few = X[:2, :3]
    assert_close(assert_unchanged(layer.forward, few, False), few, name="The output in evaluation mode")
    assert_close(student.modes.Dropout(0.0, rng).forward(few.copy(), True), few, name="The output with p = 0")


@weight(2)
def test_backward(student, rng):
    """Dropout.backward follows the latest forward, in either mode"""
    X, grad_out = rng.uniform(1, 2, size=(100, 80)), rng.normal(size=(100, 80))
    layer = student.modes.Dropout(0.3, rng)
    layer.forward(X.copy(), True)
    is_dropped = assert_drops(layer, X, 0.3)
    expected = np.where(is_dropped, 0, grad_out / 0.7)
    assert_close(assert_unchanged(layer.backward, grad_out), expected, name="grad_X in training mode")
    # An input of zero that was kept still has a gradient.
    layer.forward(np.zeros(X.shape), True)
    require(
        np.any(layer.backward(grad_out.copy())),
        "Inputs of zero get no gradient, even where they were kept.",
        hint="Remember the mask itself: an output of zero does not show that an entry was dropped.",
    )
    layer.forward(X.copy(), False)
    assert_close(layer.backward(grad_out.copy()), grad_out, name="grad_X in evaluation mode")
