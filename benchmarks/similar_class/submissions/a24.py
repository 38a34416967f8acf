import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    ga = z * grad_z * (1 - z)
    return ga


def linear(X, W, b):
    ans = X.dot(W)
    return ans + b


def linear_backward(grad_out, X, W):
    gW = X.T.dot(grad_out)
    gX = grad_out.dot(W.T)
    gb = grad_out.sum(0)
    return gX, gW, gb


def softmax(scores):
    ans = scores * 1.0
    for i, s in enumerate(scores):
        ans[i] = np.exp(s - s.max()) / np.exp(s - s.max()).sum()
    return ans


def softmax_cross_entropy(scores, y):
    gs = softmax(scores)
    logs = np.zeros(len(y))
    for i, s in enumerate(scores):
        logs[i] = s[y[i]] - s.max() - np.log(np.exp(s - s.max()).sum())
        gs[i, y[i]] -= 1
    return -logs.mean(), gs / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    ans = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    for name, i, o in [("W1", n_in, n_hidden), ("W2", n_hidden, n_out)]:
        r = (6 / (i + o)) ** 0.5
        ans[name] = rng.uniform(-r, r, (i, o))
    return ans


def forward(params, X):
    hidden = sigmoid(X.dot(params["W1"]) + params["b1"])
    scores = hidden.dot(params["W2"]) + params["b2"]
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    return scores.argmax(1)


def backward(params, X, y):
    s, h = forward(params, X)
    loss, gs = softmax_cross_entropy(s, y)
    gh, gW2, gb2 = linear_backward(gs, h, params["W2"])
    ga = sigmoid_backward(gh, h)
    _, gW1, gb1 = linear_backward(ga, X, params["W1"])
    ans = {"W1": gW1, "W2": gW2, "b1": gb1, "b2": gb2}
    for name, g in ans.items():
        assert g.shape == params[name].shape, name
    return loss, ans


def sgd_step(params, grads, lr):
    for name, g in grads.items():
        params[name] -= g * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    ans = []
    if batch_size < 1:
        raise ValueError("bad batch size")
    for o in orders:
        params = one_pass(X[o], y[o], params, batch_size, lr)
        loss, _ = backward(params, X, y)
        ans.append(float(loss))
    return params, ans


def one_pass(xs, ys, net, size, lr):
    for i in range(0, xs.shape[0], size):
        part = slice(i, i + size)
        _, g = backward(net, xs[part], ys[part])
        net = sgd_step(net, g, lr)
    return net


def fit_digits(X, y, rng):
    keep = 0.9
    net = init_params(X.shape[1], 70, 10, rng)
    speed = {}
    for name, w in net.items():
        speed[name] = np.zeros_like(w)
    for e in range(45):
        o = rng.permutation(X.shape[0])
        for part in np.array_split(o, 36):
            _, g = backward(net, X[part], y[part])
            for name in speed:
                speed[name] = g[name] + keep * speed[name]
            net = sgd_step(net, speed, 0.25)
    return net
