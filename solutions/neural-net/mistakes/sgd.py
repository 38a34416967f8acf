"""Known mistakes in the question `sgd`, model-written from general knowledge of such courses."""

import math
from collections import namedtuple
from itertools import accumulate

import numpy as np
from neural_net import backward, forward, sgd_step, softmax_cross_entropy, train

from autograder import mistake


def stepping_only(params, grads, lr, *names):
    return params | {name: params[name] - lr * grads[name] for name in names}


@mistake("sgd_step", "Your step goes along the gradient, which raises the loss. Descent goes against it.")
def step_uphill(params, grads, lr):
    return sgd_step(params, grads, -lr)


@mistake("sgd_step", "Parameters and gradients are paired by position. The two dicts may list their keys in any order.")
def step_pairs_by_position(params, grads, lr):
    return {name: value - lr * grad for (name, value), grad in zip(params.items(), grads.values())}


@mistake("sgd_step", "Your step is the whole gradient: lr is never used.")
def learning_rate_ignored(params, grads, lr):
    return sgd_step(params, grads, 1)


@mistake("sgd_step", "The gradient is divided by lr, where it should be multiplied.")
def learning_rate_divides(params, grads, lr):
    return sgd_step(params, grads, 1 / lr)


@mistake("sgd_step", "The gradient is scaled by lr twice.")
def learning_rate_applied_twice(params, grads, lr):
    return sgd_step(params, grads, lr**2)


@mistake("sgd_step", "lr scales the parameter as well as the gradient: check the brackets.")
def learning_rate_scales_params(params, grads, lr):
    return {name: lr * (params[name] - grads[name]) for name in params}


@mistake("sgd_step", "Each parameter is replaced by its step, not moved by it.")
def step_replaces_params(params, grads, lr):
    return {name: -lr * grads[name] for name in params}


@mistake("sgd_step", "Each parameter is replaced by its scaled gradient, not moved against it.")
def step_replaces_params_uphill(params, grads, lr):
    return {name: lr * grads[name] for name in params}


@mistake("sgd_step", "Each parameter shrinks by a share of itself: grads is never used.")
def step_ignores_gradient(params, grads, lr):
    return {name: params[name] - lr * params[name] for name in params}


@mistake("sgd_step", "The parameters and the gradients are in each other's places.")
def step_operands_swapped(params, grads, lr):
    return {name: grads[name] - lr * params[name] for name in params}


@mistake(
    "sgd_step",
    "The parameters come back unchanged. Giving a loop variable a new value does not change the dict, so check what "
    "you store and what you return.",
)
def step_has_no_effect(params, grads, lr):
    return params


@mistake("sgd_step", "The weights move, but the biases never do.")
def biases_not_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "W1", "W2")


@mistake("sgd_step", "Only W1 moves: check whether you return from inside the loop.")
def only_first_parameter_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "W1")


@mistake("sgd_step", "Only b2 moves: check whether the update is inside the loop.")
def only_last_parameter_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "b2")


@mistake("sgd_step", "The second layer moves, but the first never does.")
def only_output_layer_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "W2", "b2")


@mistake("sgd_step", "The first layer moves, but the second never does.")
def only_hidden_layer_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "W1", "b1")


@mistake("sgd_step", "Every parameter moves except b2.")
def output_bias_not_updated(params, grads, lr):
    return stepping_only(params, grads, lr, "W1", "b1", "W2")


@mistake("sgd_step", "The biases are missing from the dict that you return.")
def step_drops_biases(params, grads, lr):
    return {name: params[name] - lr * grads[name] for name in ("W1", "W2")}


def batches(order, size):
    return [order[start : start + size] for start in range(0, len(order), size)]


def mean_loss(params, X, y):
    return softmax_cross_entropy(forward(params, X)[0], y)[0]


def descend(params, X, y, lr):
    """One step that leaves params alone."""
    return sgd_step(dict(params), backward(params, X, y)[1], lr)


def train_with(params, X, y, orders, lr, batch_size, split=batches, step=None):
    """train, with split(order, batch_size) as an epoch's batches, and step(params, batch) as the update."""
    losses = []
    for order in orders:
        for batch in split(order, batch_size):
            params = step(params, batch) if step else descend(params, X[batch], y[batch], lr)
        losses.append(mean_loss(params, X, y))
    return params, losses


# A batch's size, then the loss on that batch and on all the data, before and after its update.
Step = namedtuple("Step", "size before after all_before all_after")


def train_recording(params, X, y, orders, lr, batch_size, record):
    """train, with record(steps) as the losses that an epoch adds."""
    losses = []
    for order in orders:
        steps = []
        for batch in batches(order, batch_size):
            old, params = params, descend(params, X[batch], y[batch], lr)
            before, after = (mean_loss(moment, X[batch], y[batch]) for moment in (old, params))
            all_before, all_after = (mean_loss(moment, X, y) for moment in (old, params))
            steps.append(Step(len(batch), before, after, all_before, all_after))
        losses += record(steps)
    return params, losses


@mistake("train", "The short batch at the end of each epoch is skipped. Every example is used once an epoch.")
def short_batch_dropped(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, size)[: len(order) // size])


@mistake("train", "The last batch of each epoch is skipped, even when it is full: check where your loop stops.")
def last_batch_dropped(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, size)[:-1])


@mistake("train", "The first batch of each epoch is skipped: check where your loop starts.")
def first_batch_dropped(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, size)[1:])


@mistake("train", "Every epoch visits the examples as they are stored. Take each epoch's order from orders.")
def orders_ignored(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(np.sort(order), size))


@mistake("train", "Your batches are made nearly equal in size. All but the last must have exactly batch_size examples.")
def batches_evened_out(*arguments):
    return train_with(*arguments, split=lambda order, size: np.array_split(order, math.ceil(len(order) / size)))


@mistake(
    "train",
    "The data is split into too few batches, which are then too large. All but the last must have exactly batch_size "
    "examples.",
)
def batches_too_few(*arguments):
    return train_with(*arguments, split=lambda order, size: np.array_split(order, len(order) // size))


@mistake("train", "batch_size is used as the number of batches. It is the number of examples in each.")
def batch_size_as_count(*arguments):
    return train_with(*arguments, split=lambda order, size: np.array_split(order, size))


@mistake(
    "train", "Your batches overlap: each starts at its own number, one example after the last, not a whole batch after."
)
def batches_start_at_their_number(*arguments):
    return train_with(
        *arguments, split=lambda order, size: [order[i : i + size] for i in range(math.ceil(len(order) / size))]
    )


@mistake("train", "A batch starts at every example, so they overlap. The start should move on by a whole batch.")
def batch_at_every_example(*arguments):
    return train_with(*arguments, split=lambda order, size: [order[i : i + size] for i in range(len(order))])


@mistake("train", "Each batch misses its last example. A slice already stops before its end.")
def batches_one_short(*arguments):
    return train_with(
        *arguments, split=lambda order, size: [order[i : i + size - 1] for i in range(0, len(order), size)]
    )


@mistake("train", "Each batch takes the first example of the next: check where your slice ends.")
def batches_one_long(*arguments):
    return train_with(
        *arguments, split=lambda order, size: [order[i : i + size + 1] for i in range(0, len(order), size)]
    )


@mistake("train", "The last batch is filled up from the start of the order. Leave it short.")
def short_batch_wraps(*arguments):
    return train_with(
        *arguments, split=lambda order, size: batches(np.resize(order, math.ceil(len(order) / size) * size), size)
    )


@mistake("train", "Each epoch takes a single step on all the data: batch_size has no effect.")
def whole_data_once(*arguments):
    return train_with(*arguments, split=lambda order, size: [order])


@mistake("train", "Every step uses all of X, not its batch.")
def whole_data_every_step(*arguments):
    return train_with(*arguments, split=lambda order, size: [order for _ in batches(order, size)])


@mistake("train", "You step after every example: batch_size has no effect.")
def one_example_a_step(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, 1))


@mistake("train", "Each epoch learns from its first batch only.")
def first_batch_only(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, size)[:1])


@mistake("train", "Each epoch learns from its last batch only: check whether the step is inside the loop over batches.")
def last_batch_only(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order, size)[-1:])


@mistake("train", "Every step of an epoch uses its first batch: the slice never moves on.")
def first_batch_repeated(*arguments):
    return train_with(*arguments, split=lambda order, size: [order[:size] for _ in batches(order, size)])


@mistake("train", "Each epoch's order is applied twice: already reordered data is indexed by the order again.")
def order_applied_twice(*arguments):
    return train_with(*arguments, split=lambda order, size: batches(order[order], size))


@mistake(
    "train",
    "The parameters never change. Check that you take a step, and carry on with the params that sgd_step returns.",
)
def updates_discarded(*arguments):
    return train_with(*arguments, split=lambda order, size: [])


@mistake("train", "Every epoch uses the first row of orders. Each has its own.")
def first_order_reused(params, X, y, orders, lr, batch_size):
    return train(params, X, y, [orders[0]] * len(orders), lr, batch_size)


@mistake("train", "Each epoch reorders the previous epoch's data. A row of orders refers to the original X and y.")
def orders_compounded(params, X, y, orders, lr, batch_size):
    return train(params, X, y, list(accumulate(orders, lambda so_far, order: so_far[order])), lr, batch_size)


@mistake("train", "You run one epoch too few: the last row of orders is never used.")
def last_epoch_skipped(params, X, y, orders, lr, batch_size):
    return train(params, X, y, orders[:-1], lr, batch_size)


@mistake("train", "You run one epoch too few: the first row of orders is never used.")
def first_epoch_skipped(params, X, y, orders, lr, batch_size):
    return train(params, X, y, orders[1:], lr, batch_size)


@mistake("train", "Training stops after one epoch: check whether you return from inside the loop.")
def one_epoch_only(params, X, y, orders, lr, batch_size):
    return train(params, X, y, orders[:1], lr, batch_size)


@mistake("train", "The short last batch is averaged over batch_size, not over its own size.")
def short_batch_underweighted(params, X, y, orders, lr, batch_size):
    def step(params, batch):
        return descend(params, X[batch], y[batch], lr * len(batch) / batch_size)

    return train_with(params, X, y, orders, lr, batch_size, step=step)


@mistake("train", "Each step is divided by its batch's size, but the gradient from backward is already a mean.")
def steps_averaged_twice(params, X, y, orders, lr, batch_size):
    def step(params, batch):
        return descend(params, X[batch], y[batch], lr / len(batch))

    return train_with(params, X, y, orders, lr, batch_size, step=step)


@mistake("train", "Each step is divided by batch_size, but the gradient from backward is already a mean.")
def steps_divided_by_batch_size(params, X, y, orders, lr, batch_size):
    def step(params, batch):
        return descend(params, X[batch], y[batch], lr / batch_size)

    return train_with(params, X, y, orders, lr, batch_size, step=step)


@mistake(
    "train", "Each step is as many times too large as its batch has examples: a batch's gradient is a mean, not a sum."
)
def steps_summed(params, X, y, orders, lr, batch_size):
    def step(params, batch):
        return descend(params, X[batch], y[batch], lr * len(batch))

    return train_with(params, X, y, orders, lr, batch_size, step=step)


@mistake("train", "Training moves along the gradient, which raises the loss.")
def training_uphill(params, X, y, orders, lr, batch_size):
    def step(params, batch):
        return descend(params, X[batch], y[batch], -lr)

    return train_with(params, X, y, orders, lr, batch_size, step=step)


def train_out_of_step(params, X, y, orders, lr, batch_size, X_follows):
    """train, with only one of X and y put in each epoch's order."""
    losses = []
    for order in orders:
        for rows in batches(np.arange(len(X)), batch_size):
            X_rows, y_rows = (order[rows], rows) if X_follows else (rows, order[rows])
            params = descend(params, X[X_rows], y[y_rows], lr)
        losses.append(mean_loss(params, X, y))
    return params, losses


@mistake("train", "The examples are reordered but their labels are not, so they no longer match.")
def labels_not_reordered(*arguments):
    return train_out_of_step(*arguments, X_follows=True)


@mistake("train", "The labels are reordered but the examples are not, so they no longer match.")
def examples_not_reordered(*arguments):
    return train_out_of_step(*arguments, X_follows=False)


@mistake("train", "Every gradient is computed at the starting parameters. Give backward the latest ones.")
def gradients_from_starting_params(params, X, y, orders, lr, batch_size):
    def step(latest, batch):
        return sgd_step(dict(latest), backward(params, X[batch], y[batch])[1], lr)

    return train_with(params, X, y, orders, lr, batch_size, step=step)


@mistake("train", "Every step sets out from the starting parameters again. Carry on from what sgd_step returns.")
def steps_from_starting_params(params, X, y, orders, lr, batch_size):
    return train_with(
        params, X, y, orders, lr, batch_size, step=lambda _, batch: descend(params, X[batch], y[batch], lr)
    )


@mistake("train", "Your losses are right, but you return the starting parameters, not the trained ones.")
def starting_params_returned(params, X, y, orders, lr, batch_size):
    return params, train(dict(params), X, y, orders, lr, batch_size)[1]


@mistake(
    "train",
    "Your curve averages the batch losses seen during each epoch, while the parameters were changing. Measure the "
    "loss afresh, on all of X, once the epoch is over.",
)
def batch_losses_averaged(*arguments):
    return train_recording(*arguments, lambda steps: [np.mean([step.before for step in steps])])


@mistake(
    "train",
    "Your curve averages the examples' losses seen during each epoch, while the parameters were changing. Measure "
    "the loss afresh, on all of X, once the epoch is over.",
)
def batch_losses_weighted(*arguments):
    return train_recording(
        *arguments, lambda steps: [np.average([s.before for s in steps], weights=[s.size for s in steps])]
    )


@mistake(
    "train",
    "Your curve adds up each epoch's batch losses. Measure the loss afresh, on all of X, once the epoch is over.",
)
def batch_losses_summed(*arguments):
    return train_recording(*arguments, lambda steps: [sum(step.before for step in steps)])


@mistake(
    "train",
    "Your curve adds up each epoch's batch losses and divides by the number of examples. Measure the loss afresh, on "
    "all of X, once the epoch is over.",
)
def batch_losses_over_examples(*arguments):
    return train_recording(*arguments, lambda steps: [sum(s.before for s in steps) / sum(s.size for s in steps)])


@mistake(
    "train",
    "Your curve holds the loss of each epoch's last batch. Measure the loss afresh, on all of X, once the epoch is "
    "over.",
)
def last_batch_loss_recorded(*arguments):
    return train_recording(*arguments, lambda steps: [steps[-1].before])


@mistake("train", "Your curve is measured after each epoch, but on the last batch only. Use all of X.")
def last_batch_loss_remeasured(*arguments):
    return train_recording(*arguments, lambda steps: [steps[-1].after])


@mistake("train", "Your curve is an epoch behind: the loss is measured before each epoch's steps, not after.")
def loss_before_epoch(*arguments):
    return train_recording(*arguments, lambda steps: [steps[0].all_before])


@mistake("train", "You record each batch's loss. Record one loss an epoch, on all of X.")
def batch_loss_every_step(*arguments):
    return train_recording(*arguments, lambda steps: [step.before for step in steps])


@mistake("train", "You record a loss after every batch, not once an epoch: check which loop that line is in.")
def loss_every_step(*arguments):
    return train_recording(*arguments, lambda steps: [step.all_after for step in steps])


@mistake("train", "Your losses are N times too large: they are totals over the data, not means.")
def epoch_loss_summed(*arguments):
    return train_recording(*arguments, lambda steps: [steps[-1].all_after * sum(step.size for step in steps)])


@mistake("train", "Your losses are N times too small: the loss on all of X is already a mean.")
def epoch_loss_averaged_twice(*arguments):
    return train_recording(*arguments, lambda steps: [steps[-1].all_after / sum(step.size for step in steps)])


@mistake("train", "Your list of losses is empty: nothing is ever added to it.")
def losses_not_recorded(*arguments):
    return train_recording(*arguments, lambda steps: [])


@mistake(
    "train", "Your curve has an extra entry at the front, the loss before training. It has one for each epoch only."
)
def starting_loss_included(params, X, y, orders, lr, batch_size):
    start = mean_loss(params, X, y)
    params, losses = train(params, X, y, orders, lr, batch_size)
    return params, [start, *losses]


@mistake(
    "train",
    "Your curve holds only the last epoch's loss: check that you record inside the loop, and make the list outside it.",
)
def final_loss_only(*arguments):
    params, losses = train(*arguments)
    return params, losses[-1:]


@mistake("train", "You return the last loss alone, not one for each epoch.")
def final_loss_as_number(*arguments):
    params, losses = train(*arguments)
    return params, losses[-1]


@mistake("train", "You return the losses first. The parameters come first.")
def train_outputs_swapped(*arguments):
    return train(*arguments)[::-1]


@mistake("train", "train must return exactly two things: the parameters, then the losses.")
def train_not_a_pair(*arguments):
    return train(*arguments)[0]
