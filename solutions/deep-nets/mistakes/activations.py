"""Known mistakes in the question `activations`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import Tanh

from autograder import mistake


@mistake("Sigmoid.backward", "The sigmoid is applied twice. What you kept from forward is already its output.")
def sigmoid_applied_again(self, grad_z):
    z = 1 / (1 + np.exp(-self.z))
    return grad_z * z * (1 - z)


@mistake(
    "Sigmoid.backward",
    "You return the slope alone. The chain rule also needs the gradient that backward is given.",
)
def sigmoid_ignores_upstream(self, grad_z):
    return self.z * (1 - self.z)


@mistake(
    "Tanh.forward",
    "Large inputs give NaN: the exponentials overflow, and their ratio is not a number. numpy has a tanh that cannot "
    "overflow.",
)
def tanh_overflows(self, a):
    self.z = (np.exp(a) - np.exp(-a)) / (np.exp(a) + np.exp(-a))
    return self.z


@mistake("Tanh.backward", "The slope of tanh uses the square of its output, and yours has no square.")
def tanh_slope_not_squared(self, grad_z):
    return grad_z * (1 - self.z)


@mistake("Tanh.backward", "The square in the slope covers too much. Only the output is squared.")
def tanh_slope_squared_outside(self, grad_z):
    return grad_z * (1 - self.z) ** 2


@mistake("Tanh.backward", "tanh is applied twice. What you kept from forward is already its output.")
def tanh_applied_again(self, grad_z):
    return grad_z * (1 - np.tanh(self.z) ** 2)


@mistake("Tanh.backward", "This is the sigmoid's formula for the slope. tanh has its own.")
def tanh_with_sigmoid_slope(self, grad_z):
    return grad_z * self.z * (1 - self.z)


@mistake("Tanh", "Your slope is computed from the input of tanh. The formula is in terms of its output.")
class tanh_slope_from_input(Tanh):
    def forward(self, a):
        self.z = a
        return np.tanh(a)


@mistake(
    "ReLU.backward",
    "You block the entries where the gradient is negative. Which entries pass depends on the input to forward, and "
    "not on the gradient's sign.",
)
def relu_masks_by_gradient(self, grad_z):
    return np.maximum(grad_z, 0)


@mistake("ReLU.backward", "The gradient passes where the input is exactly 0. In this assignment the slope there is 0.")
def relu_slope_at_zero(self, grad_z):
    return grad_z * (self.a >= 0)


@mistake(
    "ReLU.backward",
    "The gradient passes everywhere. If you test ReLU's output, remember that it is never negative.",
)
def relu_passes_everything(self, grad_z):
    return grad_z * (np.maximum(self.a, 0) >= 0)


@mistake("ReLU.backward", "You multiply by ReLU's value. Its slope is only ever 0 or 1.")
def relu_value_for_slope(self, grad_z):
    return grad_z * np.maximum(self.a, 0)


@mistake(
    "ReLU.forward",
    "backward uses the first input that the object ever saw. Renew what you keep in every forward.",
)
def relu_keeps_first_input(self, a):
    if not hasattr(self, "a"):
        self.a = a
    return np.maximum(a, 0)


@mistake(
    "ReLU.forward",
    "All your ReLU objects share one memory, so one layer's forward spoils another's backward. Keep it on self.",
)
def relu_shares_memory(self, a):
    type(self).a = a
    return np.maximum(a, 0)


def elu_forward(layer, a, negative_side):
    layer.a, layer.exponential = a, np.exp(np.minimum(a, 0))
    return np.where(a > 0, a, negative_side(layer.exponential))


@mistake(
    "ELU.forward",
    "Your ELU jumps at zero, and is positive to the left of it. The exponential needs its minus one.",
)
def elu_no_minus_one(self, a):
    return elu_forward(self, a, lambda exponential: self.alpha * exponential)


@mistake("ELU.forward", "Your ELU levels off at -1 whatever alpha is. Use the object's own alpha.")
def elu_ignores_alpha(self, a):
    return elu_forward(self, a, lambda exponential: exponential - 1)


@mistake("ELU.forward", "Your ELU jumps at zero. alpha multiplies the minus one too: check the brackets.")
def elu_missing_brackets(self, a):
    return elu_forward(self, a, lambda exponential: self.alpha * exponential - 1)


@mistake(
    "ELU.forward",
    "Large positive inputs give NaN. Their exponentials overflow, and multiplying infinity by a mask of zeros does "
    "not remove it. Select the entries instead.",
)
def elu_masks_overflow(self, a):
    self.a, self.exponential = a, np.exp(a)
    return (a > 0) * a + (a <= 0) * self.alpha * (self.exponential - 1)


@mistake("ELU.backward", "On the negative side, your slope leaves out alpha.")
def elu_slope_ignores_alpha(self, grad_z):
    return grad_z * np.where(self.a > 0, 1, self.exponential)


@mistake(
    "ELU.backward",
    "At exactly 0 you use the positive side's slope. In this assignment, 0 belongs to the other side.",
)
def elu_slope_at_zero(self, grad_z):
    return grad_z * np.where(self.a >= 0, 1, self.alpha * self.exponential)
