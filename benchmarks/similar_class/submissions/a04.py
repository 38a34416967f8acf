import numpy as np


def sigmoid(a):
    z = 1 / (1 + np.e ** (-a))
    return z


def sigmoid_backward(grad_z, z):
    grad_a = grad_z * (z - z ** 2)
    return grad_a


def linear(X, W, b):
    out = X.dot(W) + b
    return out


def linear_backward(grad_out, X, W):
    grad_X = grad_out.dot(W.T)
    grad_W = X.T.dot(grad_out)
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    maxes = np.max(scores, axis=1).reshape(-1, 1)
    exps = np.exp(scores - maxes)
    sums = np.sum(exps, axis=1).reshape(-1, 1)
    probabilities = exps / sums
    return probabilities


def softmax_cross_entropy(scores, y):
    probs = softmax(scores)
    onehot = np.zeros(probs.shape)
    for i, label in enumerate(y):
        onehot[i, label] = 1
    right = np.sum(probs * onehot, axis=1)
    loss = np.mean(-np.log(right + 1e-300))  # so no log(0)
    grad_scores = (probs - onehot) / len(y)
    return loss, grad_scores


def init_params(n_in, n_hidden, n_out, rng):
    r = (6 / (n_in + n_hidden)) ** 0.5
    w1 = rng.uniform(low=-r, high=r, size=(n_in, n_hidden))
    r = (6 / (n_hidden + n_out)) ** 0.5
    w2 = rng.uniform(low=-r, high=r, size=(n_hidden, n_out))
    params = {'W1': w1, 'b1': np.zeros(n_hidden), 'W2': w2, 'b2': np.zeros(n_out)}
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, params['W1'], params['b1']))
    scores = linear(hidden, params['W2'], params['b2'])
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    probs = softmax(scores)
    labels = np.argmax(probs, axis=1)
    return labels


def backward(params, X, y):
    # go forwards
    scores, hidden = forward(params, X)
    loss, g1 = softmax_cross_entropy(scores, y)
    # go backwards
    g2, w2, b2 = linear_backward(g1, hidden, params['W2'])
    g3 = sigmoid_backward(g2, hidden)
    g4, w1, b1 = linear_backward(g3, X, params['W1'])
    return loss, {'W1': w1, 'b1': b1, 'W2': w2, 'b2': b2}


def sgd_step(params, grads, lr):
    for name in grads.keys():
        params[name] -= grads[name] * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    num_batches = int(np.ceil(len(X) / batch_size))
    for epoch in range(len(orders)):
        X_shuffled = X[orders[epoch]]
        y_shuffled = y[orders[epoch]]
        for b in range(num_batches):
            xb = X_shuffled[b * batch_size:(b + 1) * batch_size]
            yb = y_shuffled[b * batch_size:(b + 1) * batch_size]
            loss, grads = backward(params, xb, yb)
            sgd_step(params, grads, lr)
        scores, hidden = forward(params, X)
        losses.append(softmax_cross_entropy(scores, y)[0])
    return params, losses


def fit_digits(X, y, rng):
    # lr 0.1 -> 88%, lr 0.5 -> 93%, lr 0.8 -> 94%
    hidden_units = 32
    epochs = 30
    lr = 0.8
    batch_size = 32
    params = init_params(64, hidden_units, 10, rng)
    orders = np.array([rng.permutation(len(X)) for e in range(epochs)])
    params, losses = train(params, X, y, orders, lr, batch_size)
    return params
