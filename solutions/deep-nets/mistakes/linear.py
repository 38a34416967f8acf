"""Known mistakes in the question `linear`, model-written from general knowledge of such courses."""

import numpy as np
from deep_nets import Linear, init_weights

from autograder import mistake

linear_backward = Linear.backward


@mistake("Linear.forward", "Your sums leave out the biases.")
def linear_no_bias(self, X):
    self.X = X
    return X @ self.W


@mistake("Linear.backward", "grad_W is added to what earlier calls left there. Each backward replaces the gradients.")
def gradients_accumulate(self, grad_out):
    self.grad_W = self.grad_W + self.X.T @ grad_out
    self.grad_b = self.grad_b + grad_out.sum(axis=0)
    return grad_out @ self.W.T


@mistake("Linear.backward", "grad_W is averaged over the batch. The loss has done that already, so a layer only sums.")
def gradients_averaged(self, grad_out):
    return linear_backward(self, grad_out / len(grad_out)) * len(grad_out)


@mistake("Linear.backward", "grad_b is averaged over the batch. The loss has done that already, so a layer only sums.")
def bias_gradient_averaged(self, grad_out):
    grad_X = linear_backward(self, grad_out)
    self.grad_b = grad_out.mean(axis=0)
    return grad_X


@mistake("Linear.backward", "grad_b has one entry for each example. It needs one for each unit: check the axis.")
def bias_gradient_wrong_axis(self, grad_out):
    grad_X = linear_backward(self, grad_out)
    self.grad_b = grad_out.sum(axis=1)
    return grad_X


@mistake("Linear.backward", "grad_W is still zero after backward. Store it on self, under exactly that name.")
def gradients_not_stored(self, grad_out):
    return grad_out @ self.W.T


@mistake(
    "Linear.backward",
    "backward returns all three gradients. Here it returns grad_X alone, and stores the other two.",
)
def backward_returns_three(self, grad_out):
    return linear_backward(self, grad_out), self.grad_W, self.grad_b


@mistake(
    "Linear.forward",
    "The second batch's grad_W uses the first batch's inputs. Renew what you keep in every forward.",
)
def linear_keeps_first_input(self, X):
    if not hasattr(self, "X"):
        self.X = X
    return X @ self.W + self.b


@mistake("Linear.step", "Your step goes uphill. The gradient points the way in which the loss rises.")
def step_adds_gradient(self, lr):
    self.W, self.b = self.W + lr * self.grad_W, self.b + lr * self.grad_b


@mistake("Linear.step", "W moves, but b stays where it was. Biases are parameters too.")
def step_skips_biases(self, lr):
    self.W = self.W - lr * self.grad_W


@mistake(
    "init_weights",
    'Your "he" weights are scaled by the number of outputs. The variance depends on the number of inputs.',
)
def he_uses_fan_out(n_in, n_out, scheme, rng):
    return init_weights(n_in, n_out, scheme, rng) * (np.sqrt(n_in / n_out) if scheme == "he" else 1)


@mistake(
    "init_weights",
    'Your "he" weights have the variance as their standard deviation. rng.normal takes the standard deviation.',
)
def he_variance_as_scale(n_in, n_out, scheme, rng):
    return init_weights(n_in, n_out, scheme, rng) * (np.sqrt(2 / n_in) if scheme == "he" else 1)


@mistake("init_weights", 'Your "glorot" weights are normal. They should be uniform between the two limits.')
def glorot_normal(n_in, n_out, scheme, rng):
    if scheme == "glorot":
        return rng.normal(scale=np.sqrt(2 / (n_in + n_out)), size=(n_in, n_out))
    return init_weights(n_in, n_out, scheme, rng)
