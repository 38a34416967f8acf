"""Known mistakes in the question `functions`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import Tensor

from autograder import mistake

correct_sigmoid = Tensor.sigmoid


def unary(a, value, rule):
    return Tensor(value, (a,), lambda grad: (rule(grad),))


NO_CHAIN_RULE = "Your rule returns the slope alone. By the chain rule, it must also use the gradient that it is given."


@mistake("Tensor.exp", NO_CHAIN_RULE)
def exp_ignores_upstream(self):
    return unary(self, np.exp(self.data), lambda grad: np.exp(self.data))


@mistake("Tensor.exp", "Your rule uses the input as the slope. The slope of the exponential is its output.")
def exp_slope_is_input(self):
    return unary(self, np.exp(self.data), lambda grad: grad * self.data)


@mistake("Tensor.exp", "Your rule returns a bare array. It must return a tuple, even for one parent: mind the comma.")
def exp_rule_returns_no_tuple(self):
    return Tensor(np.exp(self.data), (self,), lambda grad: grad * np.exp(self.data))


@mistake("Tensor.exp", "Your rule returns a Tensor. Rules work on plain arrays: use .data where you need a value.")
def exp_rule_returns_tensor(self):
    return unary(self, np.exp(self.data), lambda grad: Tensor(grad * np.exp(self.data)))


@mistake("Tensor.log", NO_CHAIN_RULE)
def log_ignores_upstream(self):
    return unary(self, np.log(self.data), lambda grad: 1 / self.data)


@mistake("Tensor.log", "Your rule divides by the logarithm. The slope of log depends on its input, not its output.")
def log_slope_uses_output(self):
    return unary(self, np.log(self.data), lambda grad: grad / np.log(self.data))


@mistake("Tensor.log", "Your logarithm has a floor, as if you added an epsilon. Tiny entries need the true value.")
def log_adds_epsilon(self):
    return unary(self, np.log(self.data + 1e-12), lambda grad: grad / (self.data + 1e-12))


@mistake("Tensor.__pow__", "Your slope lacks the factor that differentiating brings down from the exponent.")
def power_omits_factor(self, p):
    return unary(self, self.data**p, lambda grad: grad * self.data ** (p - 1))


@mistake("Tensor.__pow__", "Your slope keeps the original exponent. Differentiating lowers it by one.")
def power_keeps_exponent(self, p):
    return unary(self, self.data**p, lambda grad: grad * p * self.data**p)


@mistake("Tensor.__pow__", "Your slope is NaN where an entry is 0. Find it without dividing by the input.")
def power_divides_by_input(self, p):
    return unary(self, self.data**p, lambda grad: grad * p * self.data**p / self.data)


@mistake("Tensor.sigmoid", "Your slope is built from the sigmoid's input. The formula is in terms of its output.")
def sigmoid_slope_uses_input(self):
    return unary(self, correct_sigmoid(self).data, lambda grad: grad * self.data * (1 - self.data))


@mistake("Tensor.sigmoid", "Large positive entries give NaN: an exponential overflows in both halves of a fraction.")
def sigmoid_overflows(self):
    z = np.exp(self.data) / (1 + np.exp(self.data))
    return unary(self, z, lambda grad: grad * z * (1 - z))


@mistake(
    "Tensor.sigmoid",
    "The value is right, but an exponential in the slope overflows at -1000. Find the slope from the output alone.",
)
def sigmoid_slope_overflows(self):
    e = np.exp(-self.data)
    return unary(self, 1 / (1 + e), lambda grad: grad * e / (1 + e) ** 2)
