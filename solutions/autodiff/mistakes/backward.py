"""Known mistakes in the question `backward`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import topological_order

from autograder import mistake


def start(root, grad):
    """Return the order, with the root's gradient in place and all others None."""
    order = topological_order(root)
    for node in order:
        node.grad = None
    root.grad = np.ones(root.shape) if grad is None else grad
    return order


def shares(node, grad):
    return zip(node.parents, node.rule(grad)) if node.parents else ()


def accumulate(node, share):
    node.grad = share if node.grad is None else node.grad + share


def sweep(order, receive=accumulate):
    for node in reversed(order):
        for parent, share in shares(node, node.grad):
            receive(parent, share)


@mistake("Tensor.backward", "A Tensor that is used several times keeps only one use's gradient. Add them all up.")
def backward_assigns(self, grad=None):
    sweep(start(self, grad), lambda node, share: setattr(node, "grad", share))


@mistake(
    "Tensor.backward",
    "Adding to one Tensor's gradient changes another's, because they share an array that a rule returned. Make a new "
    "array for the total.",
)
def backward_adds_in_place(self, grad=None):
    def receive(node, share):
        if node.grad is None:
            node.grad = share
        else:
            node.grad += share

    sweep(start(self, grad), receive)


@mistake("Tensor.backward", "Gradients from an earlier call are still there. Clear every one in the graph first.")
def backward_keeps_old_gradients(self, grad=None):
    self.grad = np.ones(self.shape) if grad is None else grad
    sweep(topological_order(self))


@mistake("Tensor.backward", "You always start from ones. Start from grad when it is given.")
def backward_ignores_argument(self, grad=None):
    sweep(start(self, None))


@mistake(
    "Tensor.backward",
    "You visit the leaves first, so rules run before their gradients have arrived. Go from the root to the leaves.",
)
def backward_runs_forwards(self, grad=None):
    order = start(self, grad)
    for node in order[:-1]:
        node.grad = np.zeros(node.shape)
    sweep(order[::-1])


@mistake(
    "Tensor.backward",
    "You pass on a node's running total each time you reach it, so early shares count twice. Use topological order.",
)
def backward_passes_on_partial_totals(self, grad=None):
    def visit(node):
        for parent, share in shares(node, node.grad):
            accumulate(parent, share)
            visit(parent)

    visit(start(self, grad)[-1])


@mistake(
    "Tensor.backward",
    "You recurse along every path, which repeats rules and runs out of stack. Loop over the topological order instead.",
)
def backward_follows_every_path(self, grad=None):
    def visit(node, grad):
        for parent, share in shares(node, grad):
            accumulate(parent, share)
            visit(parent, share)

    visit(start(self, grad)[-1], self.grad)
