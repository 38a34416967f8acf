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
    # TODO check big numbers
    z = 1 / (1 + np.exp(0 - a))
    return z
    # raise NotImplementedError  # Replace this line with your code.


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    grad_a = grad_z * z * (1 - z)
    return grad_a


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    N = X.shape[0]
    M = W.shape[1]
    out = np.zeros((N, M))
    for m in range(M):
        out[:, m] = X @ W[:, m] + b[m]
    return out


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
    # for n in range(N):
    #     for d in range(D):
    #         for m in range(M):
    #             grad_X[n][d] += grad_out[n][m] * W[d][m]
    # ^ too slow
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = np.zeros(W.shape[1])
    for g in grad_out:
        grad_b = grad_b + g
    return grad_X, grad_W, grad_b


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    N = scores.shape[0]
    probabilities = np.zeros_like(scores)
    for n in range(N):
        c = np.max(scores[n])
        probabilities[n] = np.exp(scores[n] - c) / np.sum(np.exp(scores[n] - c))
    return probabilities


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    N = scores.shape[0]
    K = scores.shape[1]
    p = softmax(scores)
    loss = 0
    grad_scores = np.zeros((N, K))
    for n in range(N):
        c = np.max(scores[n])
        for k in range(K):
            if k == y[n]:
                loss = loss - ((scores[n][k] - c) - np.log(np.sum(np.exp(scores[n] - c))))
                grad_scores[n][k] = (p[n][k] - 1) / N
            else:
                grad_scores[n][k] = p[n][k] / N
    loss = loss / N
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
    D = n_in
    M = n_hidden
    K = n_out
    r = np.sqrt(6 / (D + K))
    params = {"W1": rng.uniform(-r, r, (D, M)),
              "b1": np.zeros(M),
              "W2": rng.uniform(-r, r, (M, K)),
              "b2": np.zeros(K)}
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
    A = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(A)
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
    scores = forward(params, X)[0]
    N = X.shape[0]
    labels = np.zeros(N)
    for n in range(N):
        labels[n] = np.argmax(scores[n])
    return labels.astype(int)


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
    scores = forward(params, X)[0]
    hidden = forward(params, X)[1]
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_z, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    # print(grad_z)
    grad_a = sigmoid_backward(grad_z, hidden)
    # print(grad_a)
    grad_X, grad_W1, grad_b1 = linear_backward(grad_a, X, params["W1"])
    grads = {"W1": grad_W1,
             "b1": grad_b1,
             "W2": grad_W2,
             "b2": grad_b2}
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
    W1 = params["W1"] - lr * grads["W1"]
    b1 = params["b1"] - lr * grads["b1"]
    W2 = params["W2"] - lr * grads["W2"]
    b2 = params["b2"] - lr * grads["b2"]
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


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
    N = X.shape[0]
    losses = []
    for e in range(len(orders)):
        batch_X = []
        batch_y = []
        for n in range(N):
            batch_X.append(X[orders[e][n]])
            batch_y.append(y[orders[e][n]])
            if len(batch_y) == batch_size or n == N - 1:
                grads = backward(params, np.array(batch_X), np.array(batch_y))[1]
                params = sgd_step(params, grads, lr)
                batch_X = []
                batch_y = []
        losses.append(backward(params, X, y)[0])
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
    N = X.shape[0]
    params = init_params(64, 24, 10, rng)
    orders = []
    for e in range(20):
        order = rng.permutation(N)
        orders.append(order)
    params, losses = train(params, X, y, orders, 1, 25)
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
