"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np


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
    lim_a = np.sqrt(6) / np.sqrt(n_in + n_hidden)
    lim_b = np.sqrt(6) / np.sqrt(n_hidden + n_out)
    params = dict()
    params['W1'] = rng.random((n_in, n_hidden)) * 2 * lim_a - lim_a
    params['b1'] = np.zeros((n_hidden,))
    params['W2'] = rng.random((n_hidden, n_out)) * 2 * lim_b - lim_b
    params['b2'] = np.zeros((n_out,))
    return params


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    N = np.size(X, 0)
    out = np.dot(X, W) + np.tile(b, (N, 1))
    return out


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    z = np.divide(1., np.add(1., np.exp(np.negative(a))))
    return z


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    K = np.size(scores, 1)
    maxes = np.outer(np.amax(scores, 1), np.ones(K))
    expo = np.exp(scores - maxes)
    P = np.divide(expo, np.dot(expo, np.ones((K, K))))
    return P


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    pre = linear(X, params['W1'], params['b1'])
    hid = sigmoid(pre)
    out = linear(hid, params['W2'], params['b2'])
    return (out, hid)


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    (out, hid) = forward(params, X)
    p = np.argmax(out, 1)
    return p


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    (N, K) = np.shape(scores)
    target = np.zeros((N, K))
    for row in range(0, N):
        target[row, y[row]] = 1
    maxes = np.outer(np.amax(scores, 1), np.ones(K))
    log_prob = scores - maxes - np.log(np.dot(np.exp(scores - maxes), np.ones((K, K))))
    cost = -(1 / N) * np.trace(np.dot(target.target, log_prob))
    dcost = (1 / N) * (softmax(scores) - target)
    return (cost, dcost)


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
    N = np.size(X, 0)
    grad_X = np.dot(grad_out, W.target)
    grad_W = np.dot(X.target, grad_out)
    grad_b = np.dot(np.ones(N), grad_out)
    return (grad_X, grad_W, grad_b)


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    grad_a = np.multiply(grad_z, np.multiply(z, np.ones(np.shape(z)) - z))
    return grad_a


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
    (out, hid) = forward(params, X)
    (cost, err_out) = softmax_cross_entropy(out, y)
    err_hid = sigmoid_backward(np.dot(err_out, params['W2'].target), hid)
    grads = dict()
    grads['W1'] = np.dot(X.target, err_hid)
    grads['b1'] = np.sum(err_hid, 0)
    grads['W2'] = np.dot(hid.target, err_out)
    grads['b2'] = np.sum(err_out, 0)
    return (cost, grads)


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for key in list(params):
        params[key] = np.subtract(params[key], np.multiply(lr, grads[key]))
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
    (epochs, N) = np.shape(orders)
    costs = np.zeros(epochs)
    for e in range(0, epochs):
        for lo in np.arange(0, N, batch_size):
            hi = min(lo + batch_size, N)
            batch = orders[e, lo:hi]
            (cost, grads) = backward(params, X[batch, :], y[batch])
            params = sgd_step(params, grads, lr)
        (costs[e], grads) = backward(params, X, y)
    return (params, costs)


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    (N, D) = np.shape(X)
    rate = 1.0
    epochs = 45
    orders = rng.permuted(np.tile(np.arange(N), (epochs, 1)), axis=1)
    start = init_params(D, 30, 10, rng)
    (params, costs) = train(start, X, y, orders, rate, 50)
    return params
