"""Central differences of a function of arrays or tensors, with steps that suit their precision."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions.mismatch import Mismatch, numbers
from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.assertions.precision import DOUBLE, HALF, SINGLE, is_tensor, precision_of
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.protocol.codecs import to_array


class Differences:
    """Of the objective `(upstream * forward(*inputs)).sum()`.

    Arrays are given to `forward` as float64. Tensors keep their dtype, because a model's weights accept no other.
    """

    def __init__(self, forward: Callable[..., Any], inputs: Mapping[str, Any]) -> None:
        self.point = {name: to_array(value).astype(float) for name, value in inputs.items()}
        self.upstream: Array = np.ones(())
        self._forward = forward
        self._tensors = {name: value for name, value in inputs.items() if is_tensor(value)}
        used = [precision_of(tensor) or SINGLE for tensor in self._tensors.values()]
        self.precision = next((precision for precision in (HALF, SINGLE) if precision in used), DOUBLE)
        self._arguments: list[Any] = []  # of the first call, and its result
        self._result: Any = None
        self._output: Array = np.zeros(())

    def at_start(self, needs_graph: bool) -> Array:
        self._arguments = [self._like_input(name, value) for name, value in self.point.items()]
        if needs_graph and len(self._tensors) < len(self.point):
            raise Unsupported("assert_gradient needs a gradient to compare, unless every input is a tensor")
        # Clones, since autograd does not let a leaf be changed in place.
        arguments = [leaf.requires_grad_().clone() for leaf in self._arguments] if needs_graph else self._arguments
        self._result = self._forward(*arguments)
        self._output = numbers(self._result, "The forward result").copy()
        return self._output

    def by_autograd(self, upstream: Any) -> dict[str, Any]:
        gradients = [None] * len(self.point)
        if is_tensor(self._result) and self._result.requires_grad:
            gradients = sys.modules["torch"].autograd.grad(self._result, self._arguments, upstream, allow_unused=True)
        for name, gradient in zip(self.point, gradients):
            if gradient is None:
                raise Mismatch(
                    f"The forward result does not depend on {name} through autograd.",
                    "`detach`, `item`, `numpy`, `torch.tensor(...)` and `no_grad` all cut the graph.",
                )
        return dict(zip(self.point, gradients))

    def like_output(self, values: Array) -> Any:
        return self._result.new_tensor(values) if is_tensor(self._result) else values.copy()

    def slope(self, name: str, direction: Array) -> float:
        return self.slope_and_bend(name, direction, self.precision.steps[0])[0]

    def slope_and_bend(self, name: str, direction: Array, step: float) -> tuple[float, float]:
        """The slope along `direction`, and how far the slope on either side is from it."""
        ahead, behind = (self._objective(name, sign * step * direction) for sign in (1, -1))
        return (ahead - behind) / (2 * step), abs(ahead + behind - 2 * float(self.terms.sum())) / (2 * step)

    @property
    def terms(self) -> Array:
        """What the objective is the sum of."""
        return self.upstream * self._output

    def _objective(self, name: str, shift: Array) -> float:
        moved = (self._like_input(key, value + shift if key == name else value) for key, value in self.point.items())
        return float((self.upstream * numbers(self._forward(*moved), "The forward result")).sum())

    def _like_input(self, name: str, values: Array) -> Any:
        if name not in self._tensors:
            return values.copy()
        original = self._tensors[name]
        return (original if original.is_floating_point() else original.float()).new_tensor(values)
