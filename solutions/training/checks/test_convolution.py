from course_data import different_sizes
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_agrees, random_convolution

from autograder import assert_gradient


def other_convolution(rng):
    N, C, F = different_sizes(rng, 3, smallest=2, largest=5)
    return random_convolution(rng, N, C, *different_sizes(rng, 2, smallest=6), F, *different_sizes(rng, 2, 2, 4))


@weight(2)
def test_convolve(student, reference, rng):
    """convolve on other shapes"""
    X, W, b, _ = other_convolution(rng)
    assert_agrees(student, reference, "convolve", X, W, b)


@weight(2)
def test_filter_gradients(student, reference, rng):
    """filter_gradients agrees with finite differences on other shapes"""
    X, W, b, _ = other_convolution(rng)
    assert_gradient(
        lambda W, b: reference.convolution.convolve(X, W, b),
        {"W": W, "b": b},
        lambda grad_out: student.convolution.filter_gradients(grad_out, X.copy()),
    )


@weight(2)
def test_image_gradient(student, reference, rng):
    """image_gradient agrees with finite differences on other shapes"""
    X, W, b, _ = other_convolution(rng)
    assert_gradient(
        lambda X: reference.convolution.convolve(X, W, b),
        {"X": X},
        lambda grad_out: student.convolution.image_gradient(grad_out, W.copy()),
    )
