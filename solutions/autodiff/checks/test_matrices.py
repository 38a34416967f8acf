import pytest
from gradescope_utils.autograder_utils.decorators import weight
from tensor_helpers import assert_operation, assert_reduction, different_sizes


@weight(2)
def test_product(student, rng):
    """@ has the right value and rule on other shapes"""
    N, D, M = different_sizes(rng, 3)
    A, B = rng.normal(size=(N, D)), rng.normal(size=(D, M))
    assert_operation(student, "a @ b", lambda a, b: a @ b, {"a": A, "b": B})
    assert_operation(student, "array @ b", lambda b: A @ b, {"b": B})


@weight(4)
@pytest.mark.parametrize("method", ["sum", "mean"])
def test_reduction(student, rng, method):
    """sum and mean have the right value and rule on other shapes and axes"""
    a = rng.normal(size=different_sizes(rng, 3))
    for options in [{}, {"axis": 0}, {"axis": -2}, {"axis": 2, "keepdims": True}]:
        assert_reduction(student, method, a, **options)
