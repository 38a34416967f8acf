from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_steps


def random_run(rng):
    """A matrix, and five gradients for it. Its columns' gradients differ in size, and one is always zero."""
    return rng.normal(size=(2, 4)), rng.normal(size=(5, 2, 4)) * [10, 1, 0.01, 0]


@weight(3)
def test_momentum(student, reference, rng):
    """momentum_step over five steps, with its default beta and another"""
    assert_same_steps(student, reference, "momentum_step", *random_run(rng), 0.1)
    assert_same_steps(student, reference, "momentum_step", *random_run(rng), 0.3, 0.6)


@weight(3)
def test_rmsprop(student, reference, rng):
    """rmsprop_step over five steps, with its default settings and others"""
    assert_same_steps(student, reference, "rmsprop_step", *random_run(rng), 0.1)
    assert_same_steps(student, reference, "rmsprop_step", *random_run(rng), 0.3, 0.7, 0.01)


@weight(4)
def test_adam(student, reference, rng):
    """adam_step over five steps, with its default settings and others"""
    assert_same_steps(student, reference, "adam_step", *random_run(rng), 0.1)
    assert_same_steps(student, reference, "adam_step", *random_run(rng), 0.3, 0.6, 0.8, 0.01)
