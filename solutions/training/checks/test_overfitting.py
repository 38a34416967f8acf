from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_splits

from autograder import assert_close


@weight(1.5)
def test_split(student, rng):
    """split on other examples"""
    N = int(rng.integers(50, 90))
    assert_splits(student, rng.normal(size=(N, *different_sizes(rng, 2))), int(rng.integers(5, N - 5)), rng)


@weight(1.5)
def test_weight_decay(student, reference, rng):
    """weight_decay on another network"""
    D, M, K = different_sizes(rng, 3)
    shapes = {"1.W": (D, M), "1.b": M, "2.gamma": M, "2.beta": M, "11.W": (M, K), "11.b": K}
    params, decay = {name: rng.normal(size=shape) for name, shape in shapes.items()}, rng.uniform(0.01, 1)
    expected = reference.fitting.weight_decay(params, decay)
    assert_close(student.fitting.weight_decay(params, decay), expected)
