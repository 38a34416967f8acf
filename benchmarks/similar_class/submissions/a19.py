import numpy as np


def sigmoid(a):

    val = 1 / (1 + np.exp(0 - a))

    return val


def sigmoid_backward(grad_z, z):

    gz = np.ravel(grad_z)
    zz = np.ravel(z)
    vals = [g * s * (1 - s) for g, s in zip(gz, zz)]

    return np.reshape(vals, np.shape(z))


def linear(X, W, b):

    val = np.zeros((len(X), len(b))) + b
    for d in range(len(W)):
        val = val + np.outer(X[:, d], W[d])

    return val


def linear_backward(grad_out, X, W):

    x_part = np.zeros_like(X)
    w_part = np.zeros_like(W)
    for d in range(len(W)):
        x_part[:, d] = np.dot(grad_out, W[d])
        w_part[d] = np.dot(X[:, d], grad_out)
    b_part = grad_out.sum(axis = 0)

    return x_part, w_part, b_part


def softmax(scores):

    table = []
    for line in scores.tolist():
        high = max(line)
        es = [np.exp(s - high) for s in line]
        all_es = sum(es)
        table.append([e / all_es for e in es])

    return np.array(table)


def softmax_cross_entropy(scores, y):

    table = softmax(scores)
    how_many = len(table)
    loss = 0

    for r in range(how_many):
        # the top class never has probability 0, so measure from that one
        winner = np.argmax(scores[r])
        gap = scores[r, winner] - scores[r, y[r]]
        loss += (gap - np.log(table[r, winner])) / how_many
        table[r, y[r]] += -1
        table[r] = table[r] / how_many

    return loss, table


def init_params(n_in, n_hidden, n_out, rng):

    ra = (6 / (n_in + n_hidden)) ** (1 / 2)
    rb = (6 / (n_hidden + n_out)) ** (1 / 2)

    wa = [rng.uniform(-ra, ra, n_hidden) for unit in range(n_in)]
    wb = [rng.uniform(-rb, rb, n_out) for unit in range(n_hidden)]

    return {'W1': np.array(wa), 'b1': np.zeros(n_hidden),
            'W2': np.array(wb), 'b2': np.zeros(n_out)}


def forward(params, X):

    wa, ba = params['W1'], params['b1']
    wb, bb = params['W2'], params['b2']

    hid = sigmoid(linear(X, wa, ba))
    sc = linear(hid, wb, bb)

    return sc, hid


def predict(params, X):

    sc, hid = forward(params, X)

    return np.where(sc == sc.max(axis = 1, keepdims = True))[1]


def backward(params, X, y):

    sc, hid = forward(params, X)
    loss, sc_part = softmax_cross_entropy(sc, y)

    changes = {}

    hid_part, changes['W2'], changes['b2'] = linear_backward(sc_part, hid, params['W2'])

    a_part = sigmoid_backward(hid_part, hid)

    x_part, changes['W1'], changes['b1'] = linear_backward(a_part, X, params['W1'])

    return loss, changes


def sgd_step(params, grads, lr):

    for item in list(params):
        move = -lr * grads[item]
        params.update({item: params[item] + move})

    return params


def train(params, X, y, orders, lr, batch_size):

    record = []

    for line in orders:

        waiting = []
        for example in line:
            waiting.append(example)
            if len(waiting) == batch_size:
                params = learn_from(params, X, y, waiting, lr)
                waiting.clear()

        if waiting:
            params = learn_from(params, X, y, waiting, lr)

        sc, hid = forward(params, X)
        loss, sc_part = softmax_cross_entropy(sc, y)
        record = record + [loss]

    return params, record


def learn_from(params, X, y, examples, lr):

    loss, changes = backward(params, X[examples], y[examples])

    return sgd_step(params, changes, lr)


def fit_digits(X, y, rng):

    brain = init_params(64, 28, 10, rng)

    fast = [rng.permutation(len(X)) for e in range(14)]
    slow = [rng.permutation(len(X)) for e in range(5)]

    brain, record = train(brain, X, y, fast, 2, 40)
    brain, record = train(brain, X, y, slow, 0.5, 40)

    return brain
