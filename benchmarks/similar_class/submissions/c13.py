import numpy as np


def sigmoid(a):
    return 0.5 * (np.tanh(0.5 * a) + 1.0)


def sigmoid_backward(grad_z, z):
    return np.multiply(grad_z, z - np.square(z))


def linear(X, W, b):
    return X @ W + b[np.newaxis]


def linear_backward(grad_out, X, W):
    gb = grad_out.sum(axis=0)
    gW = X.T @ grad_out
    gX = grad_out @ W.T
    return gX, gW, gb


def softmax(scores):
    p = np.exp(scores - scores.max(axis=1)[:, np.newaxis])
    p /= p.sum(axis=1)[:, np.newaxis]
    return p


def softmax_cross_entropy(scores, y):
    r = np.arange(y.shape[0])
    # measure everything relative to the right answer, then loss = logsumexp(margins)
    margins = scores - scores[r, y][:, np.newaxis]
    worst = margins.max(axis=1)
    xent = worst + np.log(np.exp(margins - worst[:, np.newaxis]).sum(axis=1))
    g = softmax(margins)
    g[r, y] = g[r, y] - 1
    return np.average(xent), g / r.size


def init_params(n_in, n_hidden, n_out, rng):
    def draw(a, b):
        width = 2 * np.sqrt(6 / (a + b))
        return (rng.random((a, b)) - 0.5) * width

    p = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    p["W1"] = draw(n_in, n_hidden)
    p["W2"] = draw(n_hidden, n_out)
    return p


def forward(params, X):
    W1, b1, W2, b2 = (params[k] for k in "W1 b1 W2 b2".split())
    feats = sigmoid(linear(X, W1, b1))
    return linear(feats, W2, b2), feats


def predict(params, X):
    s, _ = forward(params, X)
    return s.argmax(axis=1)


def backward(params, X, y):
    W1, W2 = params["W1"], params["W2"]
    s, feats = forward(params, X)
    xent, gs = softmax_cross_entropy(s, y)
    gfeats, gW2, gb2 = linear_backward(gs, feats, W2)
    ga = sigmoid_backward(gfeats, feats)
    _, gW1, gb1 = linear_backward(ga, X, W1)
    return xent, {"W2": gW2, "b2": gb2, "W1": gW1, "b1": gb1}


def sgd_step(params, grads, lr):
    return {k: w - lr * grads[k] for k, w in params.items()}


def train(params, X, y, orders, lr, batch_size):
    edges = list(range(0, len(y), batch_size)) + [len(y)]
    trace = []
    for visit in orders:
        for lo, hi in zip(edges, edges[1:]):
            mb = visit[lo:hi]
            _, g = backward(params, X[mb], y[mb])
            params = sgd_step(params, g, lr)
        s, _ = forward(params, X)
        trace.append(softmax_cross_entropy(s, y)[0])
    return params, np.asarray(trace)


def merge(members):
    """An average of logits from several nets is just one wider net."""
    k = len(members)
    return {
        "W1": np.hstack([m["W1"] for m in members]),
        "b1": np.concatenate([m["b1"] for m in members]),
        "W2": np.vstack([m["W2"] for m in members]) / k,
        "b2": sum(m["b2"] for m in members) / k,
    }


def fit_digits(X, y, rng):
    # going for the leaderboard: 5-net ensemble, each with its own pixel dropout
    members = []
    while len(members) < 5:
        keep = rng.random(X.shape) > 0.1
        X_aug = np.concatenate([X, X * keep / 0.9])
        y_aug = np.concatenate([y, y])
        visits = np.array([rng.permutation(y_aug.size) for _ in range(25)])
        fresh = init_params(X.shape[1], 40, 10, rng)
        members.append(train(fresh, X_aug, y_aug, visits, lr=1.3, batch_size=40)[0])
    return merge(members)
