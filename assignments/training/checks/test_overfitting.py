import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_splits

from autograder import assert_close, assert_unchanged, require, unpack


@weight(2.5)
def test_split(student, rng):
    """split sets aside a random choice of examples, with their labels"""
    X = rng.normal(size=(40, 3))
    first, again, other = (assert_splits(student, X, 12, np.random.default_rng(seed)) for seed in (7, 7, 8))
    require(
        first == again != other,
        "The choice does not follow rng: the same seed must set aside the same examples, and another seed others.",
    )
    assert_splits(student, rng.normal(size=(5, 1, 2, 3)), 1, rng)


@weight(2.5)
def test_weight_decay(student, reference, rng):
    """weight_decay penalises the weights, and nothing else"""
    shapes = {"0.W": (2, 1, 3, 3), "0.b": 2, "2.gamma": 4, "2.beta": 4, "3.W": (4, 3), "3.b": 3}
    params = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    expected_penalty, expected_grads = reference.fitting.weight_decay(params, 0.3)
    penalty, grads = unpack(assert_unchanged(student.fitting.weight_decay, params, 0.3), "penalty", "grads")
    assert_close(penalty, expected_penalty, name="penalty")
    assert_close(grads, expected_grads, name="grads")
