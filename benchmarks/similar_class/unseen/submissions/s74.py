"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np

HIDDEN = 40
EPOCHS = 35
LEARNING_RATE = 0.7
BATCH = 20


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    return np.exp(a) / (1 + np.exp(a))


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    return grad_z * (1 - z) * z


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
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
    return np.dot(grad_out, W.T), np.dot(X.T, grad_out), np.sum(grad_out, axis=0)


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    row_max = np.max(scores, axis=1, keepdims=True)
    exp_scores = np.exp(scores - row_max)
    row_sum = np.sum(exp_scores, axis=1, keepdims=True)
    probabilities = exp_scores / row_sum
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
    num_examples = len(y)
    grad_scores = softmax(scores)
    grad_scores[np.arange(num_examples), y] -= 1
    grad_scores /= num_examples

    stable = scores - np.max(scores, axis=1, keepdims=True)
    log_sum = np.log(np.sum(np.exp(stable), axis=1))
    log_correct = stable[np.arange(num_examples), y] - log_sum
    loss = -np.sum(log_correct) / num_examples
    return loss, grad_scores


def get_r(fan_in, fan_out):
    return np.sqrt(6 / (fan_in + fan_out))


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
    params = {}
    params["W1"] = rng.uniform(-get_r(n_in, n_hidden), get_r(n_in, n_hidden), (n_in, n_hidden))
    params["b1"] = np.zeros(n_hidden)
    params["W2"] = rng.uniform(-get_r(n_hidden, n_out), get_r(n_hidden, n_out), (n_hidden, n_out))
    params["b2"] = np.zeros(n_out)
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
    hidden = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(hidden)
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
    scores, hidden = forward(params, X)
    labels = np.argmax(scores, axis=1)
    return labels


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
    scores, hidden = forward(params, X)
    loss, grad = softmax_cross_entropy(scores, y)
    grad, w2, b2 = linear_backward(grad, hidden, params["W2"])
    grad = sigmoid_backward(grad, hidden)
    grad, w1, b1 = linear_backward(grad, X, params["W1"])
    return loss, {"W1": w1, "b1": b1, "W2": w2, "b2": b2}


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for name in grads:
        params[name] -= grads[name] * lr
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
    for epoch_order in orders:
        batches = [epoch_order[i:i + batch_size] for i in range(0, len(epoch_order), batch_size)]
        for batch in batches:
            X_batch = X[batch]
            y_batch = y[batch]
            batch_loss, grads = backward(params, X_batch, y_batch)
            params = sgd_step(params, grads, lr)
        full_loss, _ = backward(params, X, y)
        losses.append(full_loss)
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
    num_examples, num_pixels = X.shape
    orders = [rng.permutation(num_examples) for epoch in range(EPOCHS)]
    params = init_params(num_pixels, HIDDEN, 10, rng)
    trained, losses = train(params, X, y, np.array(orders), LEARNING_RATE, BATCH)
    return trained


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
