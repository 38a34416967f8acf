"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import copy

import numpy as np


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    a = np.asarray(a)
    return 1 / (np.exp(-a) + 1)


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    return (grad_z * z) * (1 - z)


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    XW = X @ W
    return XW + b


def linear_backward(grad_out, X, W):
    """Carry a gradient back through out = linear(X, W, b).

    Args:
        grad_out: (N, M) gradient with respect to out.
        X: (N, D) inputs.
        W: (D, M) weights.

    Returns:
        grad_X: (N, D).
        grad_W: (D, M), summed over the examples.
        grad_b: (M,), summed over the examples.
    """
    G = grad_out
    grad_X = G @ W.T  # sum over m
    grad_W = X.T @ G  # sum over n
    grad_b = G.T @ np.ones(len(G))  # sum over n
    return grad_X, grad_W, grad_b


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    c_n = np.max(scores, axis=1)
    e_nk = np.exp(np.subtract(scores, np.vstack(c_n)))
    return e_nk / np.vstack(np.sum(e_nk, axis=1))


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    N = len(scores)
    p_nk = softmax(scores)
    t_nk = np.zeros_like(p_nk)
    t_nk[range(N), y] = 1

    c_n = np.max(scores, axis=1)
    s_ny = np.diag(scores[:, y])
    sum_j = np.sum(np.exp(scores.T - c_n), axis=0)
    log_p_ny = (s_ny - c_n) - np.log(sum_j)

    return (-1 / N) * np.sum(log_p_ny), (p_nk - t_nk) / N


def init_params(n_in, n_hidden, n_out, rng):
    """Make the parameters of an untrained network.

    Each weight is drawn independently and uniformly between -r and r, where r = sqrt(6 / (fan_in + fan_out)) for its
    own layer. Biases are zero.

    Args:
        n_in, n_hidden, n_out: D, M and K.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
    """
    r = lambda fan_in, fan_out: np.sqrt(6 / (fan_in + fan_out))
    r1, r2 = r(n_in, n_hidden), r(n_hidden, n_out)
    keys = ["W1", "b1", "W2", "b2"]
    values = [
        rng.uniform(-r1, r1, (n_in, n_hidden)),
        np.zeros(n_hidden),
        rng.uniform(-r2, r2, (n_hidden, n_out)),
        np.zeros(n_out),
    ]
    return dict(zip(keys, values))


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    A = linear(X, params.get("W1"), params.get("b1"))
    Z = sigmoid(A)
    S = linear(Z, params.get("W2"), params.get("b2"))
    return S, Z


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    S = forward(params, X)[0]
    return np.argmax(S, axis=1)


def backward(params, X, y):
    """Compute the network's mean cross-entropy on a batch, and its gradient for every parameter.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.
        y: (N,) integer labels.

    Returns:
        loss: a number.
        grads: a dict with the keys and shapes of params.
    """
    grads = copy.deepcopy(params)
    S, Z = forward(params, X)
    L, dL_dS = softmax_cross_entropy(S, y)
    dL_dZ, dL_dW, dL_db = linear_backward(dL_dS, Z, params.get("W2"))
    grads["W2"] = dL_dW
    grads["b2"] = dL_db
    dL_dA = sigmoid_backward(dL_dZ, Z)
    dL_dX, dL_dW, dL_db = linear_backward(dL_dA, X, params.get("W1"))
    grads["W1"] = dL_dW
    grads["b1"] = dL_db
    return L, grads


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    theta = copy.deepcopy(params)
    for i in theta:
        theta[i] -= lr * grads.get(i)
    return theta


def train(params, X, y, orders, lr, batch_size):
    """Train by minibatch stochastic gradient descent.

    Args:
        params: the starting parameters. Update them in place or make new ones, as you prefer.
        X: (N, D) inputs.
        y: (N,) integer labels.
        orders: (epochs, N) integers. Row e lists the rows of X in the order that epoch e visits them.
        lr: the learning rate.
        batch_size: examples a step. An epoch's last batch may be short, and is averaged over its own size.

    Returns:
        params: the trained parameters.
        losses: (epochs,). Entry e is the mean loss on all of X, measured after epoch e.
    """
    losses = []
    for epoch in orders:
        remaining = epoch
        while len(remaining) > batch_size:
            batch = remaining[:batch_size]
            remaining = remaining[batch_size:]
            params = sgd_step(params, backward(params, X[batch], y[batch])[1], lr)
        # last batch
        params = sgd_step(params, backward(params, X[remaining], y[remaining])[1], lr)
        S, Z = forward(params, X)
        L, _ = softmax_cross_entropy(S, y)
        losses.append(L)
    return params, losses


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    M, eta, epochs = 48, 1.1, 30
    # pick a batch size that leaves a full-ish last batch
    size = min(range(20, 41), key=lambda s: -len(X) % s)
    orders = np.array([rng.permutation(len(X)) for _ in range(epochs)])
    return train(init_params(64, M, 10, rng), X, y, orders, eta, size)[0]


def demo():
    """Train your network on 1,000 digits, test it on the other 300, and draw what it learned."""
    import course_data
    import course_plots

    course_plots.explain_unwritten_code()
    X, y = course_data.load_digits()
    X_test, y_test = X[1000:], y[1000:]
    model = fit_digits(X[:1000], y[:1000], np.random.default_rng(0))
    predicted = np.asarray(predict(model, X_test))
    wrong = predicted != y_test
    print(f"Accuracy on {len(y_test)} unseen digits: {1 - wrong.mean():.1%}")

    # A small experiment on 200 digits: one starting point, three learning rates.
    in_file_order = np.tile(np.arange(200), (20, 1))
    curves = {}
    for rate in (0.05, 0.5, 15):
        start = init_params(64, 8, 10, np.random.default_rng(0))
        _, curves[f"lr = {rate}"] = train(start, X[:200], y[:200], in_file_order, rate, 20)

    axes = course_plots.panels(2, 2)
    course_plots.draw_losses(axes[0], curves, title="A small network at three learning rates")
    course_plots.draw_weights(axes[1], model["W1"])
    course_plots.draw_confusion(axes[2], predicted, y_test)
    captions = [f"{guess}, not {label}" for guess, label in zip(predicted[wrong], y_test[wrong])]
    course_plots.draw_digits(axes[3], X_test[wrong][:24], captions, title="Digits it got wrong", columns=6)
    course_plots.show("neural_net.png")


if __name__ == "__main__":
    demo()
