"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np
from math import ceil, sqrt


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    return 1 / (1 + np.exp(-a.astype(np.longdouble))).astype(np.float64)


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
    return b + np.dot(X, W)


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
    gradX = np.dot(grad_out, W.T)
    gradW = np.dot(X.T, grad_out)
    gradb = np.apply_along_axis(np.sum, 0, grad_out)
    return gradX, gradW, gradb


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    newScores = scores - scores.max(axis=1).reshape((len(scores), 1))
    expScores = np.exp(newScores)
    return expScores / expScores.sum(axis=1).reshape((len(scores), 1))


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    n, k = scores.shape
    newScores = scores - scores.max(axis=1).reshape((n, 1))
    logSums = np.log(np.exp(newScores).sum(axis=1))
    avgLoss = sum(logSums[i] - newScores[i, y[i]] for i in range(n)) / n
    oneHot = np.identity(k).take(y, axis=0)
    return avgLoss, (softmax(scores) - oneHot) / n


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
    rIn = sqrt(6 / (n_in + n_hidden))
    rOut = sqrt(6 / (n_hidden + n_out))
    inWeights = rng.uniform(-rIn, rIn, n_in * n_hidden)
    outWeights = rng.uniform(-rOut, rOut, n_hidden * n_out)
    return {'W1': inWeights.reshape((n_in, n_hidden)), 'b1': np.zeros(n_hidden),
            'W2': outWeights.reshape((n_hidden, n_out)), 'b2': np.zeros(n_out)}


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    hiddenVals = sigmoid(linear(X, params['W1'], params['b1']))
    outVals = linear(hiddenVals, params['W2'], params['b2'])
    return outVals, hiddenVals


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    outVals, hiddenVals = forward(params, X)
    return np.apply_along_axis(np.argmax, 1, outVals)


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
    outVals, hiddenVals = forward(params, X)
    avgLoss, gradOut = softmax_cross_entropy(outVals, y)
    gradHidden, gradW2, gradb2 = linear_backward(gradOut, hiddenVals, params['W2'])
    gradSig = sigmoid_backward(gradHidden, hiddenVals)
    gradX, gradW1, gradb1 = linear_backward(gradSig, X, params['W1'])
    return avgLoss, {'W1': gradW1, 'b1': gradb1, 'W2': gradW2, 'b2': gradb2}


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    newParams = {}
    for key, val in params.items():
        newParams[key] = val - lr * grads[key]
    return newParams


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
    allLosses = []
    numBatches = ceil(len(X) / batch_size)
    for order in orders:
        xBatches = np.array_split(X[order], numBatches)
        yBatches = np.array_split(y[order], numBatches)
        for xBatch, yBatch in zip(xBatches, yBatches):
            avgLoss, grads = backward(params, xBatch, yBatch)
            params = sgd_step(params, grads, lr)
        allLosses.append(backward(params, X, y)[0])
    return params, allLosses


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    numHidden = 35
    startParams = init_params(len(X[0]), numHidden, int(max(y)) + 1, rng)
    allOrders = [rng.choice(len(X), size=len(X), replace=False) for epoch in range(22)]
    endParams, allLosses = train(startParams, X, y, allOrders, 1.4, 36)
    # for i, l in enumerate(allLosses): print(i, round(l, 3))
    return endParams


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
