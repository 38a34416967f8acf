import torch
from torch import nn


def layer_norm(x, eps=1e-5):
    """Each row of x, shape (N, D), with mean 0 and variance 1."""
    # BEGIN SOLUTION
    centred = x - x.mean(dim=1, keepdim=True)
    variance = centred.square().mean(dim=1, keepdim=True)
    return centred / torch.sqrt(variance + eps)
    # END SOLUTION


class Softplus(torch.autograd.Function):
    """log(1 + exp(x))."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return torch.logaddexp(x, torch.zeros_like(x))

    @staticmethod
    def backward(ctx, upstream):
        # BEGIN SOLUTION
        (x,) = ctx.saved_tensors
        return upstream * torch.sigmoid(x)
        # END SOLUTION


class Network(nn.Module):
    """Maps inputs, shape (N, features), to scores, shape (N, classes)."""

    def __init__(self, features, width, classes):
        super().__init__()
        self.hidden = nn.Linear(features, width)
        self.output = nn.Linear(width, classes)

    def forward(self, x):
        # BEGIN SOLUTION
        return self.output(Softplus.apply(layer_norm(self.hidden(x))))
        # END SOLUTION


def train_epoch(model, loader, optimizer):
    """Take a step for each batch (x, labels). Returns the mean of the batches' losses, as a float."""
    # BEGIN SOLUTION
    losses = []
    for x, labels in loader:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(x), labels)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return sum(losses) / len(losses)
    # END SOLUTION
