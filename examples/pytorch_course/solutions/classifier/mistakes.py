import torch
from torch import nn

from autograder import mistake


@mistake(
    "layer_norm", "`var` and `std` divide by D - 1 unless you pass `correction=0`. Here the variance divides by D."
)
def unbiased_variance(x, eps=1e-5):
    return (x - x.mean(dim=1, keepdim=True)) / torch.sqrt(x.var(dim=1, keepdim=True) + eps)


@mistake("train_epoch", "Gradients add up from one batch to the next. Clear them before each backward pass.")
def gradients_not_cleared(model, loader, optimizer):
    losses = []
    for x, labels in loader:
        loss = nn.functional.cross_entropy(model(x), labels)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return sum(losses) / len(losses)
