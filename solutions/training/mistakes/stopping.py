"""Known mistakes in the question `stopping`, model-written from general knowledge of such courses."""

from training.fitting import fit, train_epoch

from autograder import mistake


@mistake(
    "fitting.train_epoch",
    "The weight decay has no effect on your steps. Add its gradients to the network's before the update.",
)
def decay_left_out(net, optimizer, X, y, order, batch_size, decay):
    train_epoch(net, optimizer, X, y, order, batch_size, 0)


@mistake("fitting.train_epoch", "The short last batch is left out. Take a step on it too.")
def short_batch_dropped(net, optimizer, X, y, order, batch_size, decay):
    train_epoch(net, optimizer, X, y, order[: len(order) // batch_size * batch_size], batch_size, decay)


@mistake(
    "fitting.fit",
    "Your network is left as it was after the last epoch. Take a snapshot at each new best, and restore it at the end.",
)
def best_not_restored(net, *arguments):
    net.restore = lambda snapshot: None
    return fit(net, *arguments)


@mistake(
    "fitting.fit",
    "You wait one epoch too long. Stop as soon as the number of epochs since the best equals the patience.",
)
def too_patient(*arguments):
    *rest, patience = arguments
    return fit(*rest, patience + 1)
