import numpy as np


def sigmoid(a):
    """Logistic function."""
    exponent = np.exp(-1 * a)
    return 1 / (1 + exponent)


def linear(X, W, b):
    """Affine map, one unit at a time."""
    units = W.shape[1]
    examples = X.shape[0]
    result = np.empty((examples, units))
    for u in range(units):
        result[:, u] = b[u] + X @ W[:, u]
    return result


def sigmoid_backward(grad_z, z):
    """Derivative of the logistic function."""
    return grad_z * (z * (1 - z))


def linear_backward(grad_out, X, W):
    """Derivatives of the affine map."""
    all_ones = np.ones(X.shape[0])
    d_b = all_ones @ grad_out
    d_x = grad_out @ W.T
    d_w = X.T @ grad_out
    return d_x, d_w, d_b


def softmax(scores):
    """Scores to probabilities."""
    p = np.copy(scores).astype(float)
    for r in range(p.shape[0]):
        p[r] -= np.max(p[r])
        p[r] = np.exp(p[r])
        p[r] /= np.sum(p[r])
    return p


def softmax_cross_entropy(scores, y):
    """Average loss, and its derivative."""
    examples = scores.shape[0]
    wanted = np.zeros_like(scores)
    for r in range(examples):
        wanted[r, y[r]] = 1
    d_scores = (softmax(scores) - wanted) / examples

    terms = []
    for r in range(examples):
        moved = scores[r] - np.max(scores[r])
        total = np.sum(np.exp(moved))
        terms.append(np.log(total) - moved[y[r]])
    return sum(terms) / examples, d_scores


def init_params(n_in, n_hidden, n_out, rng):
    """Starting values."""
    net = {}
    net['b1'] = np.zeros((n_hidden,))
    net['b2'] = np.zeros((n_out,))
    lim_a = weight_limit(n_in, n_hidden)
    net['W1'] = rng.random((n_in, n_hidden)) * 2 * lim_a - lim_a
    lim_b = weight_limit(n_hidden, n_out)
    net['W2'] = rng.random((n_hidden, n_out)) * 2 * lim_b - lim_b
    return net


def weight_limit(inputs, outputs):
    return np.sqrt(6 / (inputs + outputs))


def predict(params, X):
    """Most likely class."""
    both = forward(params, X)
    return np.argmax(both[0], 1)


def forward(params, X):
    """Run the two layers."""
    first = linear(X, params['W1'], params['b1'])
    squashed = sigmoid(first)
    second = linear(squashed, params['W2'], params['b2'])
    return second, squashed


def sgd_step(params, grads, lr):
    """Move against the gradient."""
    fields = ['W1', 'W2', 'b1', 'b2']
    moved = {}
    for f in range(len(fields)):
        field = fields[f]
        change = grads[field] * lr
        moved[field] = params[field] - change
    return moved


def backward(params, X, y):
    """Backpropagation."""
    second, squashed = forward(params, X)
    mean_loss, d_scores = softmax_cross_entropy(second, y)
    derivs = {}
    d_h, d_w, d_b = linear_backward(d_scores, squashed, params['W2'])
    derivs['b2'] = d_b
    derivs['W2'] = d_w
    d_h = sigmoid_backward(d_h, squashed)
    d_x, d_w, d_b = linear_backward(d_h, X, params['W1'])
    derivs['b1'] = d_b
    derivs['W1'] = d_w
    return mean_loss, derivs


def train(params, X, y, orders, lr, batch_size):
    """Minibatch descent."""
    history = []
    steps = orders.shape[1] // batch_size
    for epoch in range(orders.shape[0]):
        for step in range(steps):
            begin = batch_size * step
            stop = begin + batch_size
            chosen = orders[epoch, begin:stop]
            labels = y[chosen]
            images = X[chosen, :]
            derivs = backward(params, images, labels)[1]
            params = sgd_step(params, derivs, lr)
        history.append(backward(params, X, y)[0])
    return params, history


def fit_digits(X, y, rng):
    """Digit classifier."""
    net = init_params(64, 44, 10, rng)
    shuffles = rng.permutation(X.shape[0]).reshape(1, -1)
    for _ in range(1, 24):
        shuffles = np.vstack((shuffles, rng.permutation(X.shape[0])))
    both = train(net, X, y, shuffles, 0.85, 25)
    return both[0]
