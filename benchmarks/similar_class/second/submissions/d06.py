import numpy as np


def sigmoid(a):
    denom = 1 + np.exp(-a)
    return 1 / denom


def sigmoid_backward(grad_z, z):
    dzda = z * (1 - z)
    return grad_z * dzda


def linear(X, W, b):
    return X.dot(W) + b


def linear_backward(grad_out, X, W):
    dW = X.T.dot(grad_out)
    db = grad_out.sum(0)
    dX = grad_out.dot(W.T)
    return (dX, dW, db)


def softmax(scores):
    probs = np.zeros(scores.shape)
    for i, row in enumerate(scores):
        ex = np.exp(row - row.max())
        probs[i] = ex / ex.sum()
    return probs


def softmax_cross_entropy(scores, y):
    grad = softmax(scores)
    each = []
    for i, label in enumerate(y):
        row = scores[i] - scores[i].max()
        each.append(np.log(np.exp(row).sum()) - row[label])
        grad[i, label] -= 1
    grad /= len(y)
    return (np.mean(each), grad)


def init_params(n_in, n_hidden, n_out, rng):
    p = dict()
    bound = np.sqrt(6 / (n_in + n_hidden))
    p['W1'] = rng.uniform(-bound, bound, [n_in, n_hidden])
    p['b1'] = np.zeros([n_hidden])
    bound = np.sqrt(6 / (n_hidden + n_out))
    p['W2'] = rng.uniform(-bound, bound, [n_hidden, n_out])
    p['b2'] = np.zeros([n_out])
    return p


def forward(params, X):
    h = linear(X, params['W1'], params['b1'])
    h = sigmoid(h)
    out = linear(h, params['W2'], params['b2'])
    return (out, h)


def predict(params, X):
    out, h = forward(params, X)
    return softmax(out).argmax(1)


def backward(params, X, y):
    out, h = forward(params, X)
    loss, dout = softmax_cross_entropy(out, y)
    grads = dict()

    # output layer
    dh, dW, db = linear_backward(dout, h, params['W2'])
    grads['W2'] = dW
    grads['b2'] = db

    # hidden layer
    dx, dW, db = linear_backward(sigmoid_backward(dh, h), X, params['W1'])
    grads['W1'] = dW
    grads['b1'] = db

    return (loss, grads)


def sgd_step(params, grads, lr):
    for name, g in grads.items():
        params[name] -= g * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    lossList = []
    steps = len(X) // batch_size
    for row in orders:
        pos = 0
        for s in range(steps):
            pick = row[pos:pos + batch_size]
            pos += batch_size
            loss, grads = backward(params, X[pick], y[pick])
            sgd_step(params, grads, lr)
        loss, grads = backward(params, X, y)
        lossList.append(loss)
    return (params, lossList)


def fit_digits(X, y, rng):
    net = init_params(X.shape[1], 32, 10, rng)
    for epoch in range(50):
        net, l = train(net, X, y, [rng.permutation(len(X))], 1.0, 32)
    return net
