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
    bottom = 1 + np.exp(-1 * a)
    answer = 1 / bottom
    return answer


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    one_minus_z = 1 - z
    answer = grad_z * z * one_minus_z
    return answer


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    product = X @ W
    answer = product + b
    return answer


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
    W_transpose = W.transpose()
    X_transpose = X.transpose()
    grad_X = grad_out @ W_transpose
    grad_W = X_transpose @ grad_out
    grad_b = sum(grad_out)
    return grad_X, grad_W, grad_b


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    all_rows = []
    for row in scores:
        new_row = np.exp(row - max(row))
        new_row = new_row / sum(new_row)
        all_rows.append(new_row)
    return np.array(all_rows)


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
    probabilities = softmax(scores)
    surprises = []
    grad_rows = []
    for n in range(N):
        row = scores[n] - max(scores[n])
        log_p = row[y[n]] - np.log(sum(np.exp(row)))
        surprises.append(-log_p)
        t = np.zeros(len(row))
        t[y[n]] = 1
        grad_rows.append((probabilities[n] - t) / N)
    return sum(surprises) / N, np.array(grad_rows)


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
    r_first = (6 / (n_in + n_hidden)) ** 0.5
    r_second = (6 / (n_hidden + n_out)) ** 0.5
    W1 = rng.uniform(-r_first, r_first, size=(n_in, n_hidden))
    W2 = rng.uniform(-r_second, r_second, size=(n_hidden, n_out))
    b1 = np.zeros(n_hidden)
    b2 = np.zeros(n_out)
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
    W1 = params["W1"]
    b1 = params["b1"]
    W2 = params["W2"]
    b2 = params["b2"]
    A = linear(X, W1, b1)
    Z = sigmoid(A)
    S = linear(Z, W2, b2)
    return S, Z


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    S, Z = forward(params, X)
    guesses = []
    for row in S:
        guesses.append(np.argmax(row))
    return np.array(guesses)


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
    # step 1: go forwards
    S, Z = forward(params, X)
    # step 2: loss
    loss, grad_S = softmax_cross_entropy(S, y)
    # step 3: go backwards
    W2 = params["W2"]
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_S, Z, W2)
    grad_A = sigmoid_backward(grad_Z, Z)
    W1 = params["W1"]
    grad_X, grad_W1, grad_b1 = linear_backward(grad_A, X, W1)
    grads = {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}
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
    new_params = {}
    for key in params.keys():
        change = lr * grads[key]
        new_params[key] = params[key] - change
    return new_params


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
    for order in orders:
        batches = []
        current = []
        for number in order:
            current.append(number)
            if len(current) == batch_size:
                batches.append(current)
                current = []
        for batch in batches:
            loss, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        S, Z = forward(params, X)
        loss, grad_S = softmax_cross_entropy(S, y)
        losses.append(loss)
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
    my_orders = []
    while len(my_orders) < 20:
        my_orders.append(rng.permutation(len(y)))
    starting_params = init_params(64, 36, 10, rng)
    final_params, losses = train(starting_params, X, y, my_orders, 1.2, 24)
    print("last loss was", losses[-1])
    return final_params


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
