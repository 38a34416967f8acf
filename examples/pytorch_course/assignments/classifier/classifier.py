import torch
from torch import nn


def layer_norm(x, eps=1e-5):
    """Each row of x, shape (N, D), with mean 0 and variance 1."""
    raise NotImplementedError  # Replace this line with your code.


class Softplus(torch.autograd.Function):
    """log(1 + exp(x))."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.logaddexp(x, torch.zeros_like(x))

    @staticmethod
    def backward(ctx, upstream):
        raise NotImplementedError  # Replace this line with your code.


class Network(nn.Module):
    """Maps inputs, shape (N, features), to scores, shape (N, classes)."""

    def __init__(self, features, width, classes):
        super().__init__()
        self.hidden = nn.Linear(features, width)
        self.output = nn.Linear(width, classes)

    def forward(self, x):
        raise NotImplementedError  # Replace this line with your code.


def train_epoch(model, loader, optimizer):
    """Take a step for each batch (x, labels). Returns the mean of the batches' losses, as a float."""
    raise NotImplementedError  # Replace this line with your code.
