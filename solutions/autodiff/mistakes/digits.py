"""Known mistakes in the question `digits`, model-written from general knowledge of such courses."""

from autodiff import Tensor, descend, network_loss, network_scores, value_and_grad

from autograder import mistake


@mistake("descend", "Your steps go uphill. Move against the gradient.")
def descend_adds_gradient(loss, params, batches, lr):
    return descend(loss, params, batches, -lr)


@mistake("descend", "Your losses are measured after each step. Record the value that came with the gradient.")
def loss_recorded_after_step(loss, params, batches, lr):
    losses = []
    for batch in batches:
        params, _ = descend(loss, params, [batch], lr)
        losses.append(value_and_grad(loss, params, *batch)[0])
    return params, losses


@mistake("descend", "Every step starts from the original parameters. Carry the updated ones on to the next batch.")
def steps_not_carried(loss, params, batches, lr):
    steps = [descend(loss, params, [batch], lr) for batch in batches]
    return steps[-1][0], [losses[0] for _, losses in steps]


@mistake("descend", "descend works only for the network. Use the loss that is passed in, on a batch of any length.")
def descend_assumes_network(loss, params, batches, lr):
    return descend(network_loss, params, [(X, y) for X, y in batches], lr)


@mistake("predict", "You choose an example for each class. Choose a class for each example: check the axis.")
def argmax_over_examples(params, X):
    return network_scores({name: Tensor(array) for name, array in params.items()}, X).data.argmax(axis=0)
