"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    # Equation from section 1
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    # dL/da = dL/dz * dz/da
    return grad_z * (z * (1 - z))


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    # b is broadcast over the rows
    return np.dot(X, W) + b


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
    grad_X = np.dot(grad_out, W.T)

    grad_W = np.dot(X.T, grad_out)

    grad_b = np.sum(grad_out, axis=0)

    return grad_X, grad_W, grad_b


def shift_and_sum(scores):
    """Returns s - c and the sum of exp(s - c) for each row."""
    s_minus_c = scores - np.max(scores, axis=1, keepdims=True)
    return s_minus_c, np.sum(np.exp(s_minus_c), axis=1, keepdims=True)


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    s_minus_c, total = shift_and_sum(scores)
    return np.exp(s_minus_c) / total


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    s_minus_c, total = shift_and_sum(scores)
    log_p = s_minus_c - np.log(total)

    # Pick out the true label of every example
    picked = []
    t = np.zeros_like(scores, dtype=float)
    for n, label in enumerate(y):
        picked.append(log_p[n][label])
        t[n][label] = 1.0

    loss = -np.mean(picked)
    grad_scores = (softmax(scores) - t) / len(picked)
    return loss, grad_scores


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
    # Layer 1
    fan_in, fan_out = n_in, n_hidden
    r = np.sqrt(6 / (fan_in + fan_out))
    W1, b1 = rng.uniform(-r, r, (fan_in, fan_out)), np.zeros(fan_out)

    # Layer 2
    fan_in, fan_out = n_hidden, n_out
    r = np.sqrt(6 / (fan_in + fan_out))
    W2, b2 = rng.uniform(-r, r, (fan_in, fan_out)), np.zeros(fan_out)

    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    A = linear(X, params["W1"], params["b1"])
    Z = sigmoid(A)
    S = linear(Z, params["W2"], params["b2"])
    return S, Z


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    S, _ = forward(params, X)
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
    # Forwards
    S, Z = forward(params, X)
    loss, grad_S = softmax_cross_entropy(S, y)

    # S -> Z -> A
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_S, Z, params["W2"])
    grad_A = sigmoid_backward(grad_Z, Z)
    _, grad_W1, grad_b1 = linear_backward(grad_A, X, params["W1"])

    return loss, {
        "W1": grad_W1,
        "b1": grad_b1,
        "W2": grad_W2,
        "b2": grad_b2,
    }


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for key, value in params.items():
        params[key] = value - lr * grads[key]
    return params


def make_batches(row, batch_size):
    """Cut one row of orders into consecutive pieces."""
    pieces = []
    for start in range(0, len(row), batch_size):
        end = min(start + batch_size, len(row))
        pieces.append(row[start:end])
    return pieces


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
    for row in orders:
        # Steps 1 and 2
        for piece in make_batches(row, batch_size):
            _, grads = backward(params, X[piece], y[piece])
            params = sgd_step(params, grads, lr)

        # Step 3
        S, _ = forward(params, X)
        losses.append(softmax_cross_entropy(S, y)[0])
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
    params = init_params(n_in=64, n_hidden=36, n_out=10, rng=rng)

    for epoch in range(40):
        lr = 1.0
        if epoch >= 30:
            lr = 0.2
        order = rng.permutation(len(X))
        params, _ = train(params, X, y, np.array([order]), lr=lr, batch_size=36)

    return params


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
