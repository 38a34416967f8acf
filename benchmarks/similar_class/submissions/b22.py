import numpy as np


def sgd_step(params, grads, lr):
    # move against the gradient
    next_b1 = params['b1'] - grads['b1'] * lr
    next_w1 = params['W1'] - grads['W1'] * lr
    next_b2 = params['b2'] - grads['b2'] * lr
    next_w2 = params['W2'] - grads['W2'] * lr
    return dict(W1=next_w1, b1=next_b1, W2=next_w2, b2=next_b2)


def train(params, X, y, orders, lr, batch_size):
    n_steps = max(1, len(y) // batch_size)
    record = np.array([])
    for e in range(len(orders)):
        # put the data in this epoch's order
        labels = y[orders[e]]
        inputs = X[orders[e]]
        for step in range(1, n_steps + 1):
            batch_y = labels[(step - 1) * batch_size:step * batch_size]
            batch_x = inputs[(step - 1) * batch_size:step * batch_size]
            _, g = backward(params, batch_x, batch_y)
            params = sgd_step(params, g, lr)
        ce, _ = backward(params, X, y)
        record = np.append(record, ce)
    return params, record


def fit_digits(X, y, rng):
    model = init_params(64, 36, 10, rng)
    perms = rng.permutation(len(y))
    for _ in range(44):
        perms = np.vstack([perms, rng.permutation(len(y))])
    model, record = train(model, X, y, perms, 0.6, 16)
    return model


def sigmoid(a):
    d = np.exp(-1 * a) + 1
    return 1 / d


def sigmoid_backward(grad_z, z):
    local = (1 - z) * z
    return local * grad_z


def linear(X, W, b):
    product = X.dot(W)
    return product + b


def linear_backward(grad_out, X, W):
    db = sum(grad_out)
    x_flipped = X.transpose()
    dw = x_flipped.dot(grad_out)
    w_flipped = W.transpose()
    dx = grad_out.dot(w_flipped)
    return dx, dw, db


def softmax(scores):
    # one example per column makes the broadcasting work
    cols = scores.T
    num = np.exp(cols - np.amax(cols, axis=0))
    den = sum(num)
    return (num / den).T


def softmax_cross_entropy(scores, y):
    running = 0
    one_hot = scores * 0.0
    m = len(y)
    cols = scores.T
    cols = cols - np.amax(cols, axis=0)
    log_den = np.log(sum(np.exp(cols)))
    for i in range(m):
        one_hot[i][y[i]] = 1
        running = running - cols[y[i]][i] + log_den[i]
    diff = softmax(scores) - one_hot
    return running / m, (1 / m) * diff


def init_params(n_in, n_hidden, n_out, rng):
    bias_a = np.zeros([n_hidden])
    bias_b = np.zeros([n_out])
    lim_a = (6 / (n_in + n_hidden)) ** 0.5
    mat_a = (rng.random([n_in, n_hidden]) - 0.5) * 2 * lim_a
    lim_b = (6 / (n_hidden + n_out)) ** 0.5
    mat_b = (rng.random([n_hidden, n_out]) - 0.5) * 2 * lim_b
    return dict(W1=mat_a, b1=bias_a, W2=mat_b, b2=bias_b)


def forward(params, X):
    mat_a, bias_a = params['W1'], params['b1']
    mat_b, bias_b = params['W2'], params['b2']
    h = sigmoid(linear(X, mat_a, bias_a))
    o = linear(h, mat_b, bias_b)
    return o, h


def predict(params, X):
    o, _ = forward(params, X)
    p = softmax(o)
    return np.argmax(p, axis=1)


def backward(params, X, y):
    o, h = forward(params, X)
    ce, do = softmax_cross_entropy(o, y)
    mat_b = params['W2']
    dh, dmat_b, dbias_b = linear_backward(do, h, mat_b)
    dpre = sigmoid_backward(dh, h)
    mat_a = params['W1']
    _, dmat_a, dbias_a = linear_backward(dpre, X, mat_a)
    return ce, dict(W1=dmat_a, b1=dbias_a, W2=dmat_b, b2=dbias_b)
