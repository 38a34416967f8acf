import numpy as np
from numpy import exp, log, sqrt, zeros, arange, newaxis


def sigmoid(a):
    s = np.sign(a)
    half = 1 / (1 + exp(-s * a)) - .5
    return .5 + s * half


def sigmoid_backward(grad_z, z):
    return grad_z * (.25 - (z - .5) ** 2)


def linear(X, W, b):
    return (W.T @ X.T + b[:, newaxis]).T


def linear_backward(grad_out, X, W):
    D = grad_out.T  # column convention, like the textbook
    return (W @ D).T, (D @ X).T, D.sum(axis=1)


def softmax(scores):
    V = scores.T
    V = exp(V - V.max(axis=0))
    return (V / V.sum(axis=0)).T


def softmax_cross_entropy(scores, y):
    V = scores.T - scores.T.max(axis=0)
    m = V.shape[1]
    Y = arange(V.shape[0])[:, newaxis] == y
    cost = (log(exp(V).sum(axis=0)).sum() - V[Y].sum()) / m
    return cost, (softmax(scores) - Y.T) / m


def init_params(n_in, n_hidden, n_out, rng):
    sizes = [n_in, n_hidden, n_out]
    ws = [rng.uniform(-sqrt(6 / (u + v)), sqrt(6 / (u + v)), (u, v)) for u, v in zip(sizes[:-1], sizes[1:])]
    bs = [zeros(v) for v in sizes[1:]]
    return {'W1': ws[0], 'b1': bs[0], 'W2': ws[1], 'b2': bs[1]}


def forward(params, X):
    acts = [X]
    for l in '12':
        v = linear(acts[-1], params['W' + l], params['b' + l])
        acts.append(sigmoid(v) if l == '1' else v)
    return acts[2], acts[1]


def predict(params, X):
    return forward(params, X)[0].T.argmax(axis=0)


def backward(params, X, y):
    out, hid = forward(params, X)
    cost, delta = softmax_cross_entropy(out, y)
    nabla = {}
    for l, below in (('2', hid), ('1', X)):
        delta, nabla['W' + l], nabla['b' + l] = linear_backward(delta, below, params['W' + l])
        if l == '2':
            delta = sigmoid_backward(delta, below)
    return cost, nabla


def sgd_step(params, grads, lr):
    return dict((k, params[k] - lr * grads[k]) for k in sorted(params))


def train(params, X, y, orders, lr, batch_size):
    costs = []
    for order in orders:
        mini_batches = [(X[order[k:k + batch_size]], y[order[k:k + batch_size]])
                        for k in range(0, len(X), batch_size)]
        for mini_batch in mini_batches:
            params = sgd_step(params, backward(params, *mini_batch)[1], lr)
        costs.append(backward(params, X, y)[0])
    return params, costs


def fit_digits(X, y, rng, eta=1.5, lmbda=2e-3):
    net = init_params(64, 30, 10, rng)
    for j in range(30):
        net, _ = train(net, X, y, [rng.permutation(len(X))], eta / sqrt(1 + j / 5), 10)
        net['W1'] = (1 - lmbda) * net['W1']
        net['W2'] = (1 - lmbda) * net['W2']
    return net
