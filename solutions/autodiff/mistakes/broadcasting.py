"""Known mistakes in the question `broadcasting`, model-written from general knowledge of such courses."""

import numpy as np
from autodiff import unbroadcast

from autograder import mistake


def sum_added_axes(grad, shape):
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


def stretched_axes(shape):
    return tuple(axis for axis, length in enumerate(shape) if length == 1)


@mistake("unbroadcast", "You average over the copies. Each copy is a separate path to the loss, so they add up.")
def unbroadcast_averages(grad, shape):
    return unbroadcast(grad, shape) * np.prod(shape) / grad.size


@mistake("unbroadcast", "You remove added axes, but an axis of length 1 that was stretched needs summing too.")
def stretched_axes_not_summed(grad, shape):
    return sum_added_axes(grad, shape)


@mistake("unbroadcast", "Axes that broadcasting added on the left are still there. Sum them away first.")
def added_axes_not_summed(grad, shape):
    return grad.sum(axis=stretched_axes(shape), keepdims=True)


@mistake("unbroadcast", "A stretched axis disappears when you sum over it. It must stay, with length 1.")
def stretched_axes_dropped(grad, shape):
    return sum_added_axes(grad, shape).sum(axis=stretched_axes(shape))


@mistake("unbroadcast", "You remove only one added axis. Broadcasting can add several.")
def only_one_added_axis(grad, shape):
    grad = grad.sum(axis=0) if grad.ndim > len(shape) else grad
    return grad.sum(axis=stretched_axes(shape), keepdims=True)


@mistake("unbroadcast", "You sum away axes on the right. Broadcasting adds its new axes on the left.")
def added_axes_taken_from_the_right(grad, shape):
    return grad.sum(axis=tuple(range(len(shape), grad.ndim))).sum(axis=stretched_axes(shape), keepdims=True)
