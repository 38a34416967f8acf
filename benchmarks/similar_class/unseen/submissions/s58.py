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
    return z * (1 - z) * grad_z


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    return np.matmul(X, W) + b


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
    x_grad = np.matmul(grad_out, W.T)
    w_grad = np.matmul(X.T, grad_out)
    b_grad = np.sum(grad_out, axis=0)
    return (x_grad, w_grad, b_grad)


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    adjusted = np.transpose(np.transpose(scores) - np.max(scores, axis=1))
    raised = np.exp(adjusted)
    return np.transpose(np.transpose(raised) / np.sum(raised, axis=1))


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    size = np.shape(y)[0]
    largest = np.max(scores, axis=1)
    chosen = np.choose(y, np.transpose(scores))
    spread = np.log(np.sum(np.exp(np.transpose(scores) - largest), axis=0))
    indicator = np.fromfunction(lambda n, k: y[n] == k, np.shape(scores), dtype=int)
    return (np.mean(spread + largest - chosen), (softmax(scores) - indicator) / size)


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
    range_one = np.sqrt(6 / (n_in + n_hidden))
    weights_one = rng.uniform(-range_one, range_one, (n_in, n_hidden))
    bias_one = np.zeros(n_hidden)

    range_two = np.sqrt(6 / (n_hidden + n_out))
    weights_two = rng.uniform(-range_two, range_two, (n_hidden, n_out))
    bias_two = np.zeros(n_out)

    return {"W1": weights_one, "b1": bias_one, "W2": weights_two, "b2": bias_two}


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    layer_one = sigmoid(linear(X, params["W1"], params["b1"]))
    layer_two = linear(layer_one, params["W2"], params["b2"])
    return (layer_two, layer_one)


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    layer_two, _ = forward(params, X)
    return np.argmax(layer_two, axis=1)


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
    layer_two, layer_one = forward(params, X)
    loss, score_grad = softmax_cross_entropy(layer_two, y)
    z_grad, w2_grad, b2_grad = linear_backward(score_grad, layer_one, params["W2"])
    a_grad = sigmoid_backward(z_grad, layer_one)
    _, w1_grad, b1_grad = linear_backward(a_grad, X, params["W1"])
    return (loss, {"W1": w1_grad, "b1": b1_grad, "W2": w2_grad, "b2": b2_grad})


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for entry in params:
        params[entry] = np.add(params[entry], -lr * grads[entry])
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
    results = []
    for ordering in orders:
        done = 0
        while done != len(ordering):
            chosen = ordering[done:done + batch_size]
            done += len(chosen)
            _, grads = backward(params, np.take(X, chosen, axis=0), np.take(y, chosen))
            params = sgd_step(params, grads, lr)
        total_loss, _ = backward(params, X, y)
        results.append(total_loss)
    return (params, results)


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    network = init_params(64, 50, 10, rng)
    rounds = 0
    while rounds < 80 and np.count_nonzero(predict(network, X) != y) > 3:
        network, _ = train(network, X, y, [rng.permutation(np.shape(y)[0])], 0.6, 10)
        rounds += 1
    return network
