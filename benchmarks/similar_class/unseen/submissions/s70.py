"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np

DEBUG = False


def dbg(*things):
    if DEBUG:
        print("[dbg]", *things)


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    # old version gave nan
    # return np.exp(a) / (np.exp(a) + 1)
    return 1. / (np.exp(-a) + 1.)


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    assert grad_z.shape == z.shape
    return grad_z * z * (1. - z)


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    dbg("linear", X.shape, W.shape, b.shape)
    return X @ W + b.reshape(1, -1)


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
    gx = grad_out @ W.T
    assert gx.shape == X.shape, gx.shape
    gw = X.T @ grad_out
    assert gw.shape == W.shape, gw.shape
    gb = grad_out.sum(0)
    return gx, gw, gb


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    s = scores.copy()
    s -= s.max(1).reshape(len(s), 1)
    s = np.exp(s)
    s /= s.sum(1).reshape(len(s), 1)
    dbg("row sums", s.sum(1))
    return s


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    s = scores.copy()
    s -= s.max(1).reshape(len(s), 1)
    denom = np.exp(s).sum(1)
    g = softmax(scores)
    loss = 0
    for i, label in enumerate(y):
        loss -= s[i, label] - np.log(denom[i])
        g[i, label] = g[i, label] - 1
    dbg("loss", loss)
    return loss / len(s), g / len(s)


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
    ra, rb = np.sqrt(6. / (n_in + n_hidden)), np.sqrt(6. / (n_out + n_hidden))
    dbg(ra, rb)  # .25 .378
    wa = rng.uniform(-ra, ra, [n_in, n_hidden])
    wb = rng.uniform(-rb, rb, [n_hidden, n_out])
    return {'W1': wa, 'W2': wb, 'b1': np.zeros([n_hidden]), 'b2': np.zeros([n_out])}


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    h = sigmoid(linear(X, params['W1'], params['b1']))
    o = linear(h, params['W2'], params['b2'])
    return o, h


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    o, h = forward(params, X)
    return o.argmax(1)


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
    o, h = forward(params, X)
    loss, go = softmax_cross_entropy(o, y)
    gh, gw2, gb2 = linear_backward(go, h, params['W2'])
    dbg("gh", gh)
    ga = sigmoid_backward(gh, h)
    dbg("ga", ga)
    gx, gw1, gb1 = linear_backward(ga, X, params['W1'])
    g = {'W1': gw1, 'W2': gw2, 'b1': gb1, 'b2': gb2}
    for k in g:
        assert g[k].shape == params[k].shape, k
    return loss, g


def gradcheck(params, X, y, key, h=1e-5):
    num = np.zeros_like(params[key])
    for pos in np.ndindex(*num.shape):
        keep = params[key][pos]
        params[key][pos] = keep + h
        up = backward(params, X, y)[0]
        params[key][pos] = keep - h
        down = backward(params, X, y)[0]
        params[key][pos] = keep
        num[pos] = (up - down) / (2 * h)
    print(key, abs(num - backward(params, X, y)[1][key]).max())


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for k in params:
        params[k] += -lr * grads[k]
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
    hist = []
    for ep, row in enumerate(orders):
        i = 0
        while i < len(row):
            b = row[i:i + batch_size]
            l, g = backward(params, X[b], y[b])
            sgd_step(params, g, lr)
            i += batch_size
        l, g = backward(params, X, y)
        dbg("epoch", ep, l)
        hist.append(l)
    return params, hist


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    # lr .1 -> 88, .5 -> 94, 2 -> jumps around
    net = init_params(64, 45, 10, rng)
    net, hist = train(net, X, y, [rng.permutation(len(X)) for i in range(33)], .6, 10)
    dbg("train acc", np.mean(predict(net, X) == y))
    return net
