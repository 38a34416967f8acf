import numpy as np


def sigmoid(a):
    """Firing rate as a function of input current."""
    rate = 1 / (1 + np.e ** (-a))
    return rate


def sigmoid_backward(grad_z, z):
    slope = z * (1 - z)
    return slope * grad_z


def linear(X, W, b):
    """Summed synaptic drive."""
    drive = X @ W + b[None, :]
    return drive


def linear_backward(grad_out, X, W):
    grad_X = np.tensordot(grad_out, W, axes=(1, 1))
    grad_W = np.tensordot(X, grad_out, axes=(0, 0))  # pre x post
    grad_b = grad_out.sum(axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    """Divisive normalisation."""
    baseline = scores.max(axis=1, keepdims=True)
    response = np.exp(scores - baseline)
    pool = response.sum(axis=1, keepdims=True)
    return response / pool


def one_hot(labels, n_classes):
    code = np.zeros((labels.size, n_classes))
    np.put_along_axis(code, labels.reshape(-1, 1), 1, axis=1)
    return code


def softmax_cross_entropy(scores, y):
    n_trials, n_classes = scores.shape
    target = one_hot(y, n_classes)
    baseline = scores.max(axis=1, keepdims=True)
    log_pool = np.log(np.exp(scores - baseline).sum(axis=1, keepdims=True))
    log_p = scores - baseline - log_pool
    loss = -(target * log_p).sum(axis=1).mean()
    return loss, (np.exp(log_p) - target) / n_trials


def init_params(n_in, n_hidden, n_out, rng):
    r_hid, r_out = np.sqrt(6 / (n_in + n_hidden)), np.sqrt(6 / (n_hidden + n_out))
    w_hid = rng.uniform(low=-r_hid, high=r_hid, size=(n_in, n_hidden))
    w_out = rng.uniform(low=-r_out, high=r_out, size=(n_hidden, n_out))
    return dict(W1=w_hid, b1=np.zeros_like(w_hid[0]), W2=w_out, b2=np.zeros_like(w_out[0]))


def forward(params, X):
    rates = sigmoid(linear(X, params['W1'], params['b1']))
    readout = linear(rates, params['W2'], params['b2'])
    return readout, rates


def predict(params, X):
    readout, _ = forward(params, X)
    winner = np.argmax(readout, axis=-1)
    return winner


def backward(params, X, y):
    current = linear(X, params['W1'], params['b1'])
    rates = sigmoid(current)
    loss, error = softmax_cross_entropy(linear(rates, params['W2'], params['b2']), y)

    grads = dict()
    feedback, grads['W2'], grads['b2'] = linear_backward(error, rates, params['W2'])
    delta = sigmoid_backward(feedback, rates)
    _, grads['W1'], grads['b1'] = linear_backward(delta, X, params['W1'])
    return loss, grads


def sgd_step(params, grads, lr):
    for name, grad in grads.items():
        params[name] = params[name] - lr * grad
    return params


def train(params, X, y, orders, lr, batch_size):
    n_sessions, n_trials = orders.shape
    onsets = np.arange(n_trials)[::batch_size]
    learning_curve = np.zeros(n_sessions)
    for session, trial_order in enumerate(orders):
        for onset in onsets:
            trials = trial_order[onset:][:batch_size]
            _, grads = backward(params, X[trials], y[trials])
            params = sgd_step(params, grads, lr)
        learning_curve[session] = backward(params, X, y)[0]
    return params, learning_curve


def fit_digits(X, y, rng):
    n_trials, n_pixels = X.shape
    net = init_params(n_pixels, 80, 10, rng)
    for session in range(90):
        # unreliable inputs: drop 10% of pixels each session
        transmitted = rng.random(X.shape) > 0.1
        order = np.atleast_2d(rng.permutation(n_trials))
        net, _ = train(net, X * transmitted / 0.9, y, order, np.exp(-session / 50), 25)
    return net
