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
    # Firing rate of a unit, between 0 (silent) and 1 (saturated).
    rate = 1 / (1 + np.exp(-a))
    return rate


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    # Units that are silent or saturated hardly learn.
    gain = z * (1 - z)
    return gain * grad_z


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    drive = np.dot(X, W)
    drive += b
    return drive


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
    feedback = np.dot(grad_out, W.T)
    # Hebbian: presynaptic activity times postsynaptic error, over trials.
    hebb = sum(np.outer(pre, post) for pre, post in zip(X, grad_out))
    threshold = np.sum(grad_out, axis=0)
    return feedback, hebb, threshold


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    # Divisive normalisation.
    winner = np.max(scores, axis=1, keepdims=True)
    response = np.exp(scores - winner)
    pool = np.sum(response, axis=1, keepdims=True)
    return response / pool


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    n_trials = len(y)
    error = softmax(scores)
    surprise = np.zeros(n_trials)
    for trial in range(n_trials):
        relative = scores[trial] - np.max(scores[trial])
        surprise[trial] = np.log(np.sum(np.exp(relative))) - relative[y[trial]]
        error[trial, y[trial]] -= 1
    return np.mean(surprise), error / n_trials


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
    synapses = []
    for n_pre, n_post in [[n_in, n_hidden], [n_hidden, n_out]]:
        r = np.sqrt(6 / (n_pre + n_post))
        synapses.append(rng.uniform(low=-r, high=r, size=[n_pre, n_post]))
    return {"W1": synapses[0], "b1": np.zeros(n_hidden), "W2": synapses[1], "b2": np.zeros(n_out)}


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    drive = linear(X, params["W1"], params["b1"])
    rates = sigmoid(drive)
    readout = linear(rates, params["W2"], params["b2"])
    return readout, rates


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    readout, rates = forward(params, X)
    choice = np.argmax(readout, axis=1)
    return choice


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
    readout, rates = forward(params, X)
    loss, error = softmax_cross_entropy(readout, y)
    feedback, change_W2, change_b2 = linear_backward(error, rates, params["W2"])
    hidden_error = sigmoid_backward(feedback, rates)
    change_W1 = np.dot(X.T, hidden_error)
    change_b1 = np.sum(hidden_error, axis=0)
    return loss, {"W1": change_W1, "b1": change_b1, "W2": change_W2, "b2": change_b2}


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for name in params.keys():
        params[name] -= lr * grads[name]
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
    n_sessions, n_trials = np.shape(orders)
    learning_curve = np.full(n_sessions, np.nan)
    for session in range(n_sessions):
        for onset in range(0, n_trials, batch_size):
            trials = np.arange(onset, min(onset + batch_size, n_trials))
            stimuli = X[orders[session, trials]]
            answers = y[orders[session, trials]]
            loss, grads = backward(params, stimuli, answers)
            params = sgd_step(params, grads, lr)
        readout, rates = forward(params, X)
        learning_curve[session], error = softmax_cross_entropy(readout, y)
    return params, learning_curve


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    # Show every digit three times, twice with some sensory noise.
    stimuli = np.concatenate([X, X + rng.normal(0, 0.1, X.shape), X + rng.normal(0, 0.2, X.shape)])
    answers = np.tile(y, 3)
    orders = np.array([rng.permutation(len(answers)) for session in range(12)])
    brain = init_params(64, 40, 10, rng)
    brain, learning_curve = train(brain, stimuli, answers, orders, 0.9, 30)
    return brain
