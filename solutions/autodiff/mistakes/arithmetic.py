"""Known mistakes in the question `arithmetic`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import Tensor, as_tensor, unbroadcast

from autograder import mistake


def binary(a, b, function, rule):
    """`rule(grad, a, b)` gives the two gradients before broadcasting is undone."""
    a, b = as_tensor(a), as_tensor(b)

    def full_rule(grad):
        for_a, for_b = rule(grad, a.data, b.data)
        return unbroadcast(for_a, a.shape), unbroadcast(for_b, b.shape)

    return Tensor(function(a.data, b.data), (a, b), full_rule)


NO_CHAIN_RULE = "Your rule returns the slope alone. By the chain rule, it must also use the gradient that it is given."


@mistake("Tensor.__add__", "A gradient from your + keeps the result's shape. Undo broadcasting for both operands.")
def add_does_not_unbroadcast(self, other):
    other = as_tensor(other)
    return Tensor(self.data + other.data, (self, other), lambda grad: (grad, grad))


@mistake("Tensor.__add__", "Your + undoes broadcasting only for its right operand. The left one can be stretched too.")
def add_unbroadcasts_one_side(self, other):
    other = as_tensor(other)
    return Tensor(self.data + other.data, (self, other), lambda grad: (grad, unbroadcast(grad, other.shape)))


@mistake("Tensor.__sub__", "The right operand's gradient has the wrong sign: raising it lowers the difference.")
def subtract_loses_sign(self, other):
    return binary(self, other, np.subtract, lambda grad, a, b: (grad, grad))


@mistake("Tensor.__mul__", "Each factor's gradient uses its own value. Its slope is the value of the other factor.")
def multiply_uses_own_value(self, other):
    return binary(self, other, np.multiply, lambda grad, a, b: (grad * a, grad * b))


@mistake("Tensor.__mul__", NO_CHAIN_RULE)
def multiply_ignores_upstream(self, other):
    return binary(self, other, np.multiply, lambda grad, a, b: (b + 0 * grad, a + 0 * grad))


@mistake(
    "Tensor.__mul__",
    "Your * asks an operand for an attribute that it lacks. A plain number has no .data until you wrap it.",
)
def multiply_assumes_tensor(self, other):
    value = self.data * other.data
    return binary(self, other, lambda a, b: value, lambda grad, a, b: (grad * b, grad * a))


@mistake(
    "Tensor.__mul__",
    "A gradient from your * has the result's shape. Undo broadcasting for each operand, as the very last step.",
)
def multiply_unbroadcasts_first(self, other):
    other = as_tensor(other)

    def rule(grad):
        return unbroadcast(grad, self.shape) * other.data, unbroadcast(grad, other.shape) * self.data

    return Tensor(self.data * other.data, (self, other), rule)


@mistake("Tensor.__truediv__", "The denominator's gradient has the wrong sign. Differentiate 1/b again.")
def divide_loses_sign(self, other):
    return binary(self, other, np.divide, lambda grad, a, b: (grad / b, grad * a / b**2))


@mistake("Tensor.__truediv__", "The denominator's gradient is divided by the denominator once too few times.")
def divide_omits_square(self, other):
    return binary(self, other, np.divide, lambda grad, a, b: (grad / b, -grad * a / b))


@mistake("Tensor.__truediv__", "The denominator's gradient leaves out the numerator, which scales its effect.")
def divide_omits_numerator(self, other):
    return binary(self, other, np.divide, lambda grad, a, b: (grad / b, -grad / b**2))


@mistake("Tensor.__rsub__", "3 - a gives a - 3. In a reflected operator, self is the operand on the right.")
def reflected_subtract_not_reversed(self, other):
    return self - other


@mistake("Tensor.__rtruediv__", "3 / a gives a / 3. In a reflected operator, self is the operand on the right.")
def reflected_divide_not_reversed(self, other):
    return self / other


@mistake(
    "Tensor.__rmul__",
    "With a constant on the left, your * calls itself for ever. One side must become a Tensor, or change places.",
)
def reflected_multiply_calls_itself(self, other):
    return other * self
