"""Known mistakes in the question `matrices`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import Tensor, as_tensor

from autograder import mistake

correct_sum = Tensor.sum


def unary(a, value, rule):
    return Tensor(value, (a,), lambda grad: (rule(grad),))


NO_CHAIN_RULE = "Your rule returns the slope alone. By the chain rule, it must also use the gradient that it is given."


def product(a, b, rule):
    a, b = as_tensor(a), as_tensor(b)
    return Tensor(a.data @ b.data, (a, b), lambda grad: rule(grad, a.data, b.data))


@mistake(
    "Tensor.__matmul__", "Neither gradient transposes the other factor. Work out the shapes for a non-square case."
)
def product_omits_transposes(self, other):
    return product(self, other, lambda grad, a, b: (grad @ b, a @ grad))


@mistake("Tensor.__matmul__", "The right factor's gradient is transposed. It must be (D, M), like the factor itself.")
def product_gradient_transposed(self, other):
    return product(self, other, lambda grad, a, b: (grad @ b.T, grad.T @ a))


@mistake("Tensor.__matmul__", "Your rule's two gradients are in each other's places. Follow the order of the parents.")
def product_gradients_swapped(self, other):
    return product(self, other, lambda grad, a, b: (a.T @ grad, grad @ b.T))


@mistake("Tensor.__rmatmul__", "The factors of array @ b do not fit. In a reflected operator, self is on the right.")
def reflected_product_not_reversed(self, other):
    return self @ other


@mistake("Tensor.sum", "Your rule returns a gradient shaped like the sum. Spread it over every entry that was added.")
def sum_gradient_not_spread(self, axis=None, keepdims=False):
    return unary(self, self.data.sum(axis, keepdims=keepdims), lambda grad: grad)


@mistake("Tensor.sum", NO_CHAIN_RULE)
def sum_ignores_upstream(self, axis=None, keepdims=False):
    return unary(self, self.data.sum(axis, keepdims=keepdims), lambda grad: np.ones(self.shape))


@mistake("Tensor.sum", "The gradient is spread along the wrong axis. Put the summed axis back before you broadcast.")
def sum_axis_not_restored(self, axis=None, keepdims=False):
    return unary(self, self.data.sum(axis, keepdims=keepdims), lambda grad: grad * np.ones(self.shape))


@mistake("Tensor.sum", "With keepdims, your rule puts back an axis that never went away.")
def sum_axis_restored_twice(self, axis=None, keepdims=False):
    def rule(grad):
        return (grad if axis is None else np.expand_dims(grad, axis)) * np.ones(self.shape)

    return unary(self, self.data.sum(axis, keepdims=keepdims), rule)


@mistake("Tensor.sum", "Your sum drops the summed axes even when keepdims is true.")
def sum_ignores_keepdims(self, axis=None, keepdims=False):
    return correct_sum(self, axis)


@mistake("Tensor.mean", "Along an axis, you still divide by the size of the whole array. Count only what is averaged.")
def mean_divides_by_size(self, axis=None, keepdims=False):
    return self.sum(axis, keepdims) / self.data.size


@mistake("Tensor.mean", "The value is a mean, but the gradient is that of a sum. It needs the same division.")
def mean_gradient_not_divided(self, axis=None, keepdims=False):
    return Tensor(self.data.mean(axis, keepdims=keepdims), (self,), self.sum(axis, keepdims).rule)
