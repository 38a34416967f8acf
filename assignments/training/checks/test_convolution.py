import pytest
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_agrees, random_convolution

from autograder import assert_no_loops

# N, C, H, V, F, A, B. Square filters come first, where a slip gives wrong numbers, which say more than an error does.
SIZES = [(2, 3, 6, 7, 4, 3, 3), (4, 2, 7, 9, 5, 2, 3), (1, 1, 3, 2, 1, 3, 1)]


@weight(2)
def test_convolve(student, reference, rng):
    """convolve on several channels and filters, and on one"""
    for sizes in SIZES:
        X, W, b, _ = random_convolution(rng, *sizes)
        assert_agrees(student, reference, "convolve", X, W, b)


@weight(2.5)
def test_filter_gradients(student, reference, rng):
    """filter_gradients gives grad_W and grad_b"""
    for sizes in SIZES:
        X, _, _, grad_out = random_convolution(rng, *sizes)
        assert_agrees(student, reference, "filter_gradients", grad_out, X)


@weight(2.5)
def test_image_gradient(student, reference, rng):
    """image_gradient gives grad_X"""
    for sizes in SIZES:
        _, W, _, grad_out = random_convolution(rng, *sizes)
        assert_agrees(student, reference, "image_gradient", grad_out, W)


@weight(3)
@pytest.mark.parametrize("function", ["convolve", "filter_gradients", "image_gradient"])
def test_no_loops(student, reference, rng, function):
    """Each function is right with no loop"""
    X, W, b, grad_out = random_convolution(rng, *SIZES[0])
    arguments = {"convolve": (X, W, b), "filter_gradients": (grad_out, X), "image_gradient": (grad_out, W)}
    assert_agrees(student, reference, function, *arguments[function])
    assert_no_loops(getattr(student.convolution, function))
