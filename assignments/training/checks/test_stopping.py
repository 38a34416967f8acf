from course_data import random_orders
from gradescope_utils.autograder_utils.decorators import weight
from training_helpers import assert_same_epochs, assert_same_fit, assert_stops_in_time, noisy_problem, random_layers


@weight(3)
def test_train_epoch(student, reference, rng):
    """train_epoch gives the right parameters, without weight decay and with it"""
    layers, X, y = random_layers(rng, [4, 5, 3]), rng.normal(size=(12, 4)), rng.integers(3, size=12)
    orders = random_orders(rng, 2, 12)
    assert_same_epochs(student, reference, layers, "sgd_step", 0.2, X, y, orders, 5, 0.0)
    assert_same_epochs(student, reference, layers, "momentum_step", 0.1, X, y, orders, 4, 0.3)


@weight(3)
def test_fit(student, reference, rng):
    """fit records both losses, and goes back to the best epoch of a network that overfits"""
    problem = noisy_problem(rng, 12, 4)
    assert_same_fit(
        student, reference, random_layers(rng, [4, 8, 2]), 0.1, *problem, random_orders(rng, 30, 12), 5, 0.01, 3
    )


@weight(3)
def test_patience(student):
    """fit stops when its patience runs out, and not before"""
    assert_stops_in_time(student, [5.0, 3.0, 4.0, 4.5, 2.0, 1.0], patience=2)
    # The count starts again at a new best, and goes on while the loss falls short of that.
    assert_stops_in_time(student, [5.0, 6.0, 7.0, 2.0, 4.0, 3.5, 3.0, 1.0], patience=3)
    assert_stops_in_time(student, [3.0, 2.0, 2.5], patience=4)
    assert_stops_in_time(student, [3.0, 2.0, 2.0, 1.0], patience=1)
