"""Known mistakes in the question `batchnorm`, model-written from general knowledge of such courses."""

from training.modes import BatchNorm

from autograder import mistake

right_forward, right_backward = BatchNorm.forward, BatchNorm.backward


@mistake(
    "modes.BatchNorm.forward",
    "Your running statistics have their two weights the wrong way round. rate is the new batch's share.",
)
def rate_reversed(self, X, training):
    self.rate = 1 - self.rate
    out = right_forward(self, X, training)
    self.rate = 1 - self.rate
    return out


@mistake(
    "modes.BatchNorm.forward",
    "You use the batch's own mean and variance in evaluation mode. There, use the running ones.",
)
def batch_statistics_in_evaluation(self, X, training):
    return right_forward(self, X, True)


@mistake(
    "modes.BatchNorm.backward",
    "Your grad_X treats the batch's mean and variance as constants. In training, both depend on every input.",
)
def statistics_held_constant(self, grad_out):
    self.was_training = False
    return right_backward(self, grad_out)


@mistake(
    "modes.BatchNorm.backward", "Your grad_X has the path through the mean, but lacks the one through the variance."
)
def variance_held_constant(self, grad_out):
    if not self.was_training:
        return right_backward(self, grad_out)
    right_backward(self, grad_out)
    return self.params["gamma"] * (grad_out - grad_out.mean(axis=0)) / self.spread


@mistake(
    "modes.BatchNorm.backward",
    "You use the training formula after a forward in evaluation mode, where the statistics do not depend on X.",
)
def mode_forgotten(self, grad_out):
    self.was_training = True
    return right_backward(self, grad_out)
