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
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    return grad_z * z * (1 - z)


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    return X @ W + b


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
    return grad_out @ W.T, X.T @ grad_out, np.sum(grad_out, axis=0)


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    exp_s = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    return exp_s / np.sum(exp_s, axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    probs = softmax(scores)
    targets = np.eye(scores.shape[1])[y]
    safe_probs = np.clip(probs, 1e-300, 1)
    loss = np.mean(-np.sum(targets * np.log(safe_probs), axis=1))
    return loss, (probs - targets) / len(scores)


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
    params = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    bound = np.sqrt(6 / (n_in + n_hidden))
    params["W1"] = rng.uniform(-bound, bound, (n_in, n_hidden))
    bound = np.sqrt(6 / (n_hidden + n_out))
    params["W2"] = rng.uniform(-bound, bound, (n_hidden, n_out))
    return params


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    return forward(params, X)[0].argmax(axis=1)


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
    grads = {}
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, grads["W2"], grads["b2"] = linear_backward(grad_scores, hidden, params["W2"])
    _, grads["W1"], grads["b1"] = linear_backward(sigmoid_backward(grad_hidden, hidden), X, params["W1"])
    return loss, grads


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for param in params:
        params[param] = params[param] - lr * grads[param]
    return params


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
    for epoch in range(len(orders)):
        for i in range(0, len(X), batch_size):
            indices = orders[epoch, i : i + batch_size]
            loss, grads = backward(params, X[indices], y[indices])
            sgd_step(params, grads, lr)
        loss, grads = backward(params, X, y)
        losses.append(loss)
    return params, np.array(losses)


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    best_params, best_acc = None, 0
    for width in [24, 48, 72]:
        orders = np.array([rng.permutation(len(X)) for _ in range(25)])
        params, losses = train(init_params(64, width, 10, rng), X, y, orders, 1, 32)
        acc = np.mean(predict(params, X) == y)
        # print(width, acc)
        if acc > best_acc:
            best_params, best_acc = params, acc
    return best_params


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
