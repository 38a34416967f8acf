"""Inputs and assertions that several of this assignment's checks share.

`code` is `student` or `reference`. `params` is a list with a dict {"W": ..., "b": ...} for each Linear layer.
"""

import numpy as np

from autograder import assert_at_least, assert_at_most, assert_close, require

ACTIVATIONS = ["Sigmoid", "Tanh", "ReLU", "ELU"]
LOSSES = ["quadratic_loss", "binary_cross_entropy", "softmax_cross_entropy"]
DIGITS_TARGET = 0.9


def random_params(rng, sizes):
    """Non-zero biases, so that a forgotten bias shows."""
    return [
        {"W": rng.normal(scale=n_in**-0.5, size=(n_in, n_out)), "b": rng.normal(scale=0.3, size=n_out)}
        for n_in, n_out in zip(sizes, sizes[1:])
    ]


def random_targets(rng, loss, N, K):
    """Return the number of outputs that suits the loss, and targets for it."""
    if loss == "quadratic_loss":
        return K, rng.normal(size=(N, K))
    if loss == "binary_cross_entropy":
        return 1, rng.permutation(N) % 2
    return K, rng.permutation(N) % (K - 1)  # the last class never appears


def network(code, params, *activations):
    """A Network with the named activations between its Linear layers. None puts nothing there."""
    layers = [code.Linear(**params[0])]
    for activation, following in zip(activations, params[1:]):
        if activation:
            layers.append(getattr(code, activation)())
        layers.append(code.Linear(**following))
    return code.Network(layers)


def read_params(code, net):
    return [{"W": layer.W, "b": layer.b} for layer in net.layers if isinstance(layer, code.Linear)]


def checked_params(student, net, sizes, activation):
    """Return the params of a network that the student built, once it is known to have the layers asked for."""
    require(isinstance(net, student.Network), "Expected a Network. Does your function return one, and nothing else?")
    kinds = [
        next((kind for kind in ("Linear", activation) if isinstance(layer, getattr(student, kind))), "something else")
        for layer in net.layers
    ]
    wanted = ["Linear"] + [activation, "Linear"] * (len(sizes) - 2)
    assert_close(", ".join(kinds), ", ".join(wanted), name="The list of layers")
    params = [{key: np.array(value, dtype=float) for key, value in p.items()} for p in read_params(student, net)]
    for number, (found, shape) in enumerate(zip(params, zip(sizes, sizes[1:])), 1):
        # Compare zeros, so that a wrong shape fails alike whatever was drawn, and can be recognised.
        assert_close(np.zeros_like(found["W"]), np.zeros(shape), name=f"W of Linear layer {number}")
        assert_close(np.zeros_like(found["b"]), np.zeros(shape[1]), name=f"b of Linear layer {number}")
    return params


def assert_drawn_by(scheme, W, D, M):
    """W looks like a draw from the scheme. Each step relies on those before it, so that its hint is the cause.

    With 6,000 weights or more, every bound is over five standard deviations from what correct draws give.
    """
    assert_close(np.zeros_like(W, dtype=float), np.zeros((D, M)), name="W")
    W = np.asarray(W, dtype=float)
    assert_at_least(
        np.unique(W).size / W.size,
        0.9,
        name="the share of distinct weights",
        hint="Your weights repeat. Each needs a real-valued draw of its own.",
    )
    assert_at_most(
        abs(W.mean()) / W.std(), 0.08, name="|mean| / std of the weights", hint="Your weights are not centred on zero."
    )
    kind, peakedness, variance = {"glorot": ("uniform", 0.866, 2 / (D + M)), "he": ("normal", 0.798, 2 / D)}[scheme]
    name = f"the weights' mean size over their std, which is {peakedness} for a {kind} distribution,"
    advice = f'Your "{scheme}" weights do not come from a {kind} distribution.'
    assert_at_most(np.abs(W).mean() / W.std(), peakedness + 0.02, name=name, hint=advice)
    assert_at_least(np.abs(W).mean() / W.std(), peakedness - 0.02, name=name, hint=advice)
    name, advice = "std as a multiple of the right one", "Check the formula, its square root, and which size is which."
    spread = W.std() / np.sqrt(variance)
    assert_at_most(spread, 1.05, name=name, hint=f'Your "{scheme}" weights are too large. {advice}')
    assert_at_least(spread, 0.95, name=name, hint=f'Your "{scheme}" weights are too small. {advice}')


def assert_follows_rng(draw_weights):
    first, again, other = (draw_weights(np.random.default_rng(seed)) for seed in (7, 7, 8))
    require(
        np.array_equal(first, again) and not np.array_equal(first, other),
        "W does not follow rng: the same seed must give the same weights, and another seed different ones.",
    )
