"""Inputs and assertions that several of this assignment's checks share. `code` is `student` or `reference`."""

import numpy as np

from autograder import assert_at_least, assert_at_most, assert_close, assert_curve, assert_unchanged, require, unpack

DIGITS_TARGET = 0.9
MOST_PARAMETERS = 2000


def assert_same_steps(student, reference, name, w, grads, lr, *settings):
    """From an empty state, the step function `name` goes where the reference's does."""
    __tracebackhide__ = True
    yours, ours = getattr(student.optimizers, name), getattr(reference.optimizers, name)
    your_w, your_state, our_state = w.copy(), {}, {}
    for number, grad in enumerate(grads, 1):
        w, our_state = ours(w, grad, our_state, lr, *settings)
        result = assert_unchanged(yours, your_w, grad, your_state, lr, *settings, allow=(2,))
        your_w, your_state = unpack(result, "w", "state")
        assert_close(your_w, w, name=f"w after step {number}")
        your_w = np.array(your_w)


def assert_same_path(student, reference, name, curvatures, *arguments):
    """descend, with the step function `name`, on a valley with those curvatures."""
    __tracebackhide__ = True
    # Only arrays can be recorded for a public check, so the reference is led step by step.
    w, lr, steps = arguments
    expected, state = [w], {}
    for _ in range(steps):
        w, state = getattr(reference.optimizers, name)(w, curvatures * w, state, lr)
        expected.append(w)
    step = getattr(student.optimizers, name)
    path = assert_unchanged(student.optimizers.descend, step, lambda w: curvatures * w, *arguments)
    assert_close(path, np.array(expected), name="path")


def assert_splits(student, X, n_validation, rng):
    """Return the row numbers that were set aside, which serve as the labels here."""
    __tracebackhide__ = True
    N = len(X)
    result = assert_unchanged(student.fitting.split, X, np.arange(N), n_validation, rng)
    parts = unpack(result, "X_train", "y_train", "X_validation", "y_validation")
    X_train, kept, X_validation, aside = (np.asarray(part) for part in parts)
    assert_close(np.zeros(aside.shape), np.zeros(n_validation), name="y_validation")
    assert_close(np.zeros(kept.shape), np.zeros(N - n_validation), name="y_train")
    require(
        sorted([*kept, *aside]) == list(range(N)),
        "The two parts do not hold every example exactly once.",
        hint="Draw without replacement, and train on all the rest.",
    )
    require(
        np.array_equal(X_train, X[kept.astype(int)]) and np.array_equal(X_validation, X[aside.astype(int)]),
        "Some examples have lost their own labels.",
        hint="Choose the same rows from X and from y.",
    )
    return set(aside.tolist())


def random_layers(rng, sizes):
    """W and b for each Linear layer. The biases are not zero, so that decaying them shows."""
    return [(rng.normal(size=shape) / shape[0] ** 0.5, rng.normal(size=shape[1])) for shape in zip(sizes, sizes[1:])]


def network(code, layers):
    first, second = (code.layers.Linear(W, b) for W, b in layers)
    return code.layers.Network([first, code.layers.ReLU(), second])


def optimizer(code, name, lr):
    return code.optimizers.Optimizer(getattr(code.optimizers, name), lr)


def assert_same_epochs(student, reference, layers, name, lr, X, y, orders, batch_size, decay):
    __tracebackhide__ = True
    yours, ours = ((network(code, layers), optimizer(code, name, lr)) for code in (student, reference))
    for number, order in enumerate(orders, 1):
        reference.fitting.train_epoch(*ours, X, y, order, batch_size, decay)
        assert_unchanged(student.fitting.train_epoch, *yours, X, y, order, batch_size, decay)
        assert_close(yours[0].get_params(), ours[0].get_params(), name=f"After epoch {number}, params")


def noisy_problem(rng, N, D):
    """X, y, X_validation and y_validation. A third of the training labels are flipped, so that a network overfits."""
    X = rng.normal(size=(2 * N, D))
    y = (X[:, 0] > 0).astype(np.int64)
    y[:N:3] = 1 - y[:N:3]
    return X[:N], y[:N], X[N:], y[N:]


def assert_same_fit(student, reference, layers, lr, *arguments):
    __tracebackhide__ = True
    yours, ours = ((network(code, layers), optimizer(code, "sgd_step", lr)) for code in (student, reference))
    expected = reference.fitting.fit(*ours, *arguments)
    losses = unpack(assert_unchanged(student.fitting.fit, *yours, *arguments), "train_losses", "validation_losses")
    assert_curve(losses[0], expected[0], name="train_losses")
    assert_curve(losses[1], expected[1], name="validation_losses")
    assert_close(yours[0].get_params(), ours[0].get_params(), name="Afterwards, params")


def assert_stops_in_time(student, validation_losses, patience):
    """Run fit on a network whose validation losses are set in advance, and whose one parameter counts the epochs."""
    __tracebackhide__ = True
    best = next(e for e, loss in enumerate(validation_losses) if loss <= min(validation_losses[: e + patience + 1]))
    X, y, X_validation, y_validation = np.zeros((2, 1)), np.zeros(2, np.int64), np.zeros((3, 1)), np.zeros(3, np.int64)
    layer = student.layers.Layer(count=np.zeros(1))
    layer.grads = {"count": np.zeros(1)}
    net = student.layers.Network([layer])

    def count_step(w, grad, state, lr):
        layer.statistics = {"count": w + 1}
        return w + 1, state

    def epoch():
        return round(float(layer.params["count"][0]))

    net.loss = lambda X, y: validation_losses[epoch() - 1] if len(X) == len(X_validation) else 0.0
    counter = student.optimizers.Optimizer(count_step, 0.1)
    orders = np.tile(np.arange(2, dtype=np.int64), (len(validation_losses), 1))
    result = student.fitting.fit(net, counter, X, y, X_validation, y_validation, orders, 2, 0.0, patience)
    story = f"With a patience of {patience} and validation losses of {validation_losses},"
    _, found = unpack(result, "train_losses", "validation_losses")
    assert_close(np.size(found), min(best + patience + 1, len(orders)), name=f"{story} the number of epochs run")
    assert_close(epoch(), best + 1, name=f"{story} the epoch that the network is left at")
    require(
        layer.statistics["count"] == best + 1,
        "The parameters go back to the best epoch, but the layers' statistics do not.",
        hint="net.snapshot and net.restore cover both.",
    )


def assert_drops(layer, X, p):
    """Run a Dropout layer in training mode on X, which has no zeros. Return which entries it silenced."""
    __tracebackhide__ = True
    out = assert_unchanged(layer.forward, X, True)
    assert_close(np.zeros(np.shape(out)), np.zeros(X.shape), name="The output")
    is_dropped = np.equal(out, 0)
    # With 6,000 entries or more, these bounds are over six standard deviations away.
    name = f"the share of entries set to zero with p = {p}"
    assert_at_most(is_dropped.mean(), p + 0.04, name=name, hint="p is the chance of dropping an entry.")
    assert_at_least(is_dropped.mean(), p - 0.04, name=name, hint="p is the chance of dropping an entry.")
    factors = (np.asarray(out) / X)[~is_dropped]
    extremes = np.array([factors.min(), factors.max()])
    assert_close(extremes, np.full(2, 1 / (1 - p)), name="The least and greatest factor on the surviving entries")
    return is_dropped


def assert_unrelated(first, second, p, what):
    """Two arrays of dropped entries agree no more often than chance has it."""
    __tracebackhide__ = True
    require(
        np.mean(first == second) < p**2 + (1 - p) ** 2 + 0.06,
        f"The same entries are dropped in {what}.",
        hint="Draw a new random number for every entry of X, in every call.",
    )


def batch_norms(student, reference, rng, D, *settings):
    """The student's layer and the reference's, alike, and with nothing left at its starting value."""
    gamma, beta, mean = rng.normal(size=(3, D))
    variance = rng.uniform(0.5, 2, size=D)
    pair = [code.modes.BatchNorm(D, *settings) for code in (student, reference)]
    for layer in pair:
        layer.params, layer.statistics = {"gamma": gamma, "beta": beta}, {"mean": mean, "variance": variance}
    return pair


def assert_same_forward(yours, ours, X, training):
    __tracebackhide__ = True
    mode = "training" if training else "evaluation"
    expected = ours.forward(X, training)
    assert_close(assert_unchanged(yours.forward, X, training), expected, name=f"The output in {mode} mode")


def assert_same_backward(yours, ours, X, grad_out, training):
    __tracebackhide__ = True
    mode = "training" if training else "evaluation"
    ours.forward(X, training)
    yours.forward(X.copy(), training)
    expected = ours.backward(grad_out)
    assert_close(assert_unchanged(yours.backward, grad_out), expected, name=f"grad_X in {mode} mode")
    assert_close(yours.grads, ours.grads, name=f"In {mode} mode, grads")


def random_convolution(rng, N, C, H, V, F, A, B):
    """Return X, W, b and grad_out."""
    shapes = (N, C, H, V), (F, C, A, B), F, (N, F, H - A + 1, V - B + 1)
    return [rng.normal(size=shape) for shape in shapes]


def assert_agrees(student, reference, function, *arguments):
    """A function of convolution.py returns what the reference's does, and leaves its arguments alone."""
    __tracebackhide__ = True
    expected = getattr(reference.convolution, function)(*arguments)
    assert_close(assert_unchanged(getattr(student.convolution, function), *arguments), expected)


def assert_ties_are_shared(student, reference, X, grad_out, size):
    __tracebackhide__ = True
    N, C, P, Q = grad_out.shape
    grad_X = assert_unchanged(student.convolution.max_pool_backward, grad_out, X, size)
    assert_close(np.zeros(np.shape(grad_X)), np.zeros(X.shape), name="grad_X")
    totals = np.reshape(grad_X, (N, C, P, size, Q, size)).sum(axis=(3, 5))
    assert_close(totals, grad_out, name="The sum of grad_X over each tile")
    is_below = np.kron(reference.convolution.max_pool(X, size), np.ones((size, size))) > X
    require(not np.asarray(grad_X)[is_below].any(), "A pixel below its tile's maximum got a gradient.")


def rebuilt(student, judge, net):
    """A copy of the student's trained network, made of `judge`'s layers, once it is known to be small enough."""
    __tracebackhide__ = True
    require(isinstance(net, student.layers.Network), "Expected fit_shifted to return a Network, and nothing else.")
    layers = [_rebuilt_layer(student, judge, layer) for layer in net.layers]
    count = sum(np.size(value) for layer in net.layers for value in layer.params.values())
    assert_at_most(count, MOST_PARAMETERS, name="the number of parameters")
    return judge.layers.Network(layers)


def _rebuilt_layer(student, judge, layer):
    __tracebackhide__ = True
    for file, kind in [("convolution", "Conv"), ("layers", "Linear"), ("layers", "ReLU"), ("layers", "Flatten")]:
        if isinstance(layer, getattr(getattr(student, file), kind)):
            return getattr(getattr(judge, file), kind)(**layer.params)
    if isinstance(layer, student.convolution.MaxPool):
        return judge.convolution.MaxPool(layer.size)
    if isinstance(layer, student.modes.Dropout):
        return judge.layers.Layer()  # which is what it is in evaluation mode
    require(isinstance(layer, student.modes.BatchNorm), "The network has a layer that is not one of the package's.")
    copy = judge.modes.BatchNorm(np.size(layer.params["gamma"]), layer.rate, layer.eps)
    copy.params, copy.statistics = dict(layer.params), dict(layer.statistics)
    return copy
