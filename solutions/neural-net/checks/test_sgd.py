from copy import deepcopy

from course_data import different_sizes, random_orders, random_params, random_problem
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close, assert_curve, assert_unchanged, unpack


def random_run(rng):
    """Return params, and the rest of train's arguments. The last batch is always short."""
    batch_size = int(rng.integers(3, 7))
    N = 3 * batch_size + int(rng.integers(1, batch_size))
    params, X, y = random_problem(rng, N, *different_sizes(rng, 3))
    return params, (X, y, random_orders(rng, int(rng.integers(4, 7)), N), rng.uniform(0.1, 0.4), batch_size)


@weight(1)
def test_step(student, reference, rng):
    """sgd_step on another network"""
    sizes = different_sizes(rng, 3)
    params, grads, lr = random_params(rng, *sizes), random_params(rng, *sizes), rng.uniform(0.1, 0.4)
    expected = reference.sgd_step(deepcopy(params), grads, lr)
    assert_close(assert_unchanged(student.sgd_step, params, grads, lr, allow=(0,)), expected, name="params")


@weight(2)
def test_trained_params(student, reference, rng):
    """train gives the right parameters on other data"""
    params, arguments = random_run(rng)
    expected, _ = reference.train(deepcopy(params), *arguments)
    trained, _ = unpack(assert_unchanged(student.train, params, *arguments, allow=(0,)), "params", "losses")
    assert_close(trained, expected, name="params")


@weight(2)
def test_loss_curve(student, reference, rng):
    """train gives the right loss curve on other data"""
    params, arguments = random_run(rng)
    _, expected = reference.train(deepcopy(params), *arguments)
    _, losses = unpack(student.train(params, *arguments), "params", "losses")
    assert_curve(losses, expected)
