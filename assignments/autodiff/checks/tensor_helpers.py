"""Inputs and assertions that several of this assignment's checks share."""

import operator
from functools import partial

import course_data
import numpy as np
from course_data import param_shapes

from autograder import assert_close, assert_gradient, assert_unchanged, require

DIGITS_TARGET = 0.92
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def away_from_zero(rng, shape):
    """Numbers of either sign that are safe to divide by."""
    return rng.uniform(0.5, 2, size=shape) * rng.choice([-1, 1], size=shape)


different_sizes = partial(course_data.different_sizes, smallest=2, largest=6)


def leaves(module, arrays):
    return {name: module.Tensor(array) for name, array in arrays.items()}


def value_of(student, result, name):
    require(
        isinstance(result, student.Tensor),
        f"{name} is not a Tensor.",
        hint="Return a Tensor. A plain array or number has no parents, so no gradient can pass through it.",
    )
    return result.data


def assert_shape(array, shape, name, hint=None):
    # Compare zeros, so that a wrong shape fails alike whatever the values, and can be recognised.
    assert_close(None if array is None else np.zeros(np.shape(array)), np.zeros(shape), name=name, hint=hint)


def follow_paths(node, grad, name):
    """Yield each leaf under `node` once for every path to it, with that path's gradient. Only for tiny graphs."""
    parents = node.parents
    if not parents:
        yield node, grad
        return
    rule = node.rule
    require(callable(rule), f"{name} has parents, but its rule is not a function.")
    shares = assert_unchanged(rule, np.array(grad, dtype=float))
    require(
        isinstance(shares, tuple | list) and len(shares) == len(parents),
        f"The rule of {name} should return a tuple of length {len(parents)}: one gradient for each parent.",
        hint="A tuple of one item needs a comma after that item." if len(parents) == 1 else None,
    )
    for parent, share in zip(parents, shares):
        require(hasattr(parent, "parents"), f"A parent of {name} is not a Tensor.", hint="as_tensor wraps a constant.")
        require(not hasattr(share, "parents"), f"The rule of {name} returns a Tensor where a plain array belongs.")
        assert_shape(share, parent.shape, f"A gradient from the rule of {name}")
        yield from follow_paths(parent, share, name)


def assert_operation(student, expression, operation, inputs, on_arrays=None):
    """`operation` on Tensors has the value and the gradients that it, or else `on_arrays`, has on plain arrays.

    It uses the rules directly, so it works before `backward` is written. `expression` is what the student is shown.
    """
    on_arrays = on_arrays or operation
    name = f"{expression} on {' and '.join(f'{key} of shape {np.shape(array)}' for key, array in inputs.items())}"
    tensors = leaves(student, inputs)
    result = operation(*tensors.values())
    assert_close(value_of(student, result, name), on_arrays(*inputs.values()), name=f"The value of {name}")

    def gradients(upstream):
        paths = list(follow_paths(result, upstream, name))
        totals = {}
        for key, tensor in tensors.items():
            shares = [share for leaf, share in paths if leaf is tensor]
            require(
                shares,
                f"The parents of {name} do not lead back to {key}.",
                hint="Record the very Tensors that you were given as parents, not copies of them or their data.",
            )
            totals[key] = np.sum(shares, axis=0)
        return totals

    assert_gradient(
        on_arrays, inputs, gradients, hint=f"Work out the rule by hand for {name}, and compare it with yours."
    )
    for key, tensor in tensors.items():
        assert_close(tensor.data, inputs[key], name=f"{key}.data after {name}", hint="Leave the operands unchanged.")


def assert_reduction(student, method, a, **options):
    """`method` is "sum" or "mean"."""
    expression = f"a.{method}({', '.join(f'{key}={value}' for key, value in options.items())})"
    assert_operation(student, expression, lambda a: getattr(a, method)(**options), {"a": a})


def sigmoid_of(reference):
    return lambda array: reference.Tensor(array).sigmoid().data


def loss_and_grads(module, loss, arrays):
    """Run `loss` on a dict of new leaves, and then `backward`."""
    tensors = leaves(module, arrays)
    result = loss(tensors)
    value = value_of(module, result, "The result")
    result.backward()
    return {"value": value} | {f"{name}.grad": tensor.grad for name, tensor in tensors.items()}


def assert_like_reference(student, reference, loss, arrays):
    """`loss(module, tensors)` has the same value and gradients in both modules."""
    expected = loss_and_grads(reference, lambda tensors: loss(reference, tensors), arrays)
    found = loss_and_grads(student, lambda tensors: loss(student, tensors), arrays)
    for name in expected:
        assert_close(found[name], expected[name], name=name)


def assert_digits_network(params):
    keys = list(param_shapes(0, 0, 0))
    require(isinstance(params, dict) and set(params) == set(keys), f"Expected a dict with the keys {keys}.")
    for name, shape in param_shapes(64, np.size(params["b1"]), 10).items():
        assert_shape(params[name], shape, f"params[{name!r}]")
