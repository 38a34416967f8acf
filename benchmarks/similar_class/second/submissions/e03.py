import math
import numpy as np

NUM_HIDDEN = 30
NUM_CLASSES = 10
MAX_EPOCHS = 40


def sigmoid(a):
    src = np.ravel(a)
    dst = np.zeros(src.size)
    for i in range(src.size):
        if (src[i] >= 0):
            dst[i] = 1.0 / (1.0 + math.exp(-src[i]))
        else:
            t = math.exp(src[i])
            dst[i] = t / (1.0 + t)
    return dst.reshape(np.shape(a))


def sigmoid_backward(grad_z, z):
    return (z * (1.0 - z)) * grad_z


def linear(X, W, b):
    out = np.matmul(X, W)
    for i in range(out.shape[0]):
        out[i] += b
    return out


def linear_backward(grad_out, X, W):
    gb = np.zeros(W.shape[1])
    for i in range(X.shape[0]):
        gb += grad_out[i]
    gx = np.matmul(grad_out, W.T)
    gw = np.matmul(X.T, grad_out)
    return (gx, gw, gb)


def softmax(scores):
    p = np.zeros(scores.shape)
    for i in range(scores.shape[0]):
        p[i] = np.exp(scores[i] - max(scores[i]))
        p[i] /= sum(p[i])
    return p


def softmax_cross_entropy(scores, y):
    n = scores.shape[0]
    k = scores.shape[1]
    g = softmax(scores)
    acc = 0.0
    for i in range(n):
        mx = max(scores[i])
        s = 0.0
        for j in range(k):
            s += math.exp(scores[i][j] - mx)
        acc += math.log(s) + mx - scores[i][y[i]]
        g[i][y[i]] -= 1.0
    return (acc / n, g / n)


def rand_matrix(rows, cols, rng):
    r = math.sqrt(6.0 / (rows + cols))
    m = np.empty((rows, cols))
    for i in range(rows):
        for j in range(cols):
            m[i][j] = rng.uniform(-r, r)
    return m


def init_params(n_in, n_hidden, n_out, rng):
    net = dict()
    net["W1"] = rand_matrix(n_in, n_hidden, rng)
    net["b1"] = np.zeros(n_hidden)
    net["W2"] = rand_matrix(n_hidden, n_out, rng)
    net["b2"] = np.zeros(n_out)
    return net


def forward(params, X):
    h = linear(X, params["W1"], params["b1"])
    h = sigmoid(h)
    o = linear(h, params["W2"], params["b2"])
    return (o, h)


def predict(params, X):
    o = forward(params, X)[0]
    ret = np.zeros(len(o), dtype=np.int64)
    for i in range(len(o)):
        for j in range(1, len(o[i])):
            if (o[i][j] > o[i][ret[i]]):
                ret[i] = j
    return ret


def backward(params, X, y):
    ret = dict()
    o, h = forward(params, X)
    err, g = softmax_cross_entropy(o, y)
    # layer 2
    g, gw, gb = linear_backward(g, h, params["W2"])
    ret["W2"] = gw
    ret["b2"] = gb
    # layer 1
    g = sigmoid_backward(g, h)
    g, gw, gb = linear_backward(g, X, params["W1"])
    ret["W1"] = gw
    ret["b1"] = gb
    return (err, ret)


def sgd_step(params, grads, lr):
    for k in params:
        params[k] -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    n = len(y)
    log = [0.0] * len(orders)
    for e in range(len(orders)):
        pos = 0
        while (pos < n):
            cnt = batch_size
            if (pos + cnt > n):
                cnt = n - pos
            xbuf = np.empty((cnt, X.shape[1]))
            ybuf = np.empty(cnt, dtype=np.int64)
            for i in range(cnt):
                xbuf[i] = X[orders[e][pos]]
                ybuf[i] = y[orders[e][pos]]
                pos += 1
            sgd_step(params, backward(params, xbuf, ybuf)[1], lr)
        o, h = forward(params, X)
        log[e] = softmax_cross_entropy(o, y)[0]
    return (params, log)


def fit_digits(X, y, rng):
    net = init_params(64, NUM_HIDDEN, NUM_CLASSES, rng)
    e = 0
    while (e < MAX_EPOCHS):
        net, log = train(net, X, y, [rng.permutation(len(y))], 1.0, 20)
        if (log[0] < 0.04):
            break
        e += 1
    return net
