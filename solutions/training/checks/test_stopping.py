import numpy as np
from course_data import different_sizes, random_orders
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_epochs, assert_same_fit, assert_stops_in_time, noisy_problem, random_layers


@weight(2)
def test_train_epoch(student, reference, rng):
    """train_epoch on other data"""
    batch_size, D, M, K = different_sizes(rng, 4)
    N = 2 * batch_size + 2
    X, y, orders = rng.normal(size=(N, D)), rng.integers(K, size=N), random_orders(rng, 2, N)
    layers, decay = random_layers(rng, [D, M, K]), rng.uniform(0.05, 0.5)
    assert_same_epochs(student, reference, layers, "momentum_step", 0.1, X, y, orders, batch_size, decay)


@weight(2)
def test_fit(student, reference, rng):
    """fit on other data"""
    batch_size, D, M = different_sizes(rng, 3)
    arguments = *noisy_problem(rng, 11, D), random_orders(rng, 12, 11), batch_size, rng.uniform(0.01, 0.05), 2
    assert_same_fit(student, reference, random_layers(rng, [D, M, 2]), 0.15, *arguments)


@weight(1)
def test_patience(student, rng):
    """fit stops in time on other validation losses"""
    for patience in (2, 3):
        losses = rng.uniform(1, 3, size=10) + np.linspace(1, 0, 10)
        assert_stops_in_time(student, losses.round(2).tolist(), patience)
