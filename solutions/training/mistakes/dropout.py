"""Known mistakes in the question `dropout`, model-written from general knowledge of such courses."""

import numpy as np
from training.modes import Dropout

from autograder import mistake

right_forward = Dropout.forward


@mistake("modes.Dropout.forward", "The entries that survive are not scaled up. Divide them by 1 - p, in training mode.")
def survivors_not_scaled(self, X, training):
    right_forward(self, X, training)
    self.mask = np.sign(self.mask)
    return X * self.mask


@mistake(
    "modes.Dropout.backward",
    "Your gradient is masked but not scaled. The survivors were divided by 1 - p, so their gradients are too.",
)
def gradient_not_scaled(self, grad_out):
    return grad_out * np.sign(self.mask)
