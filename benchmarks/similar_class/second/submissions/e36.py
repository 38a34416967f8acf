import numpy as np


def sigmoid(a):
    return 1/(1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z*z*(1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    gX = grad_out @ W.T
    gW = X.T @ grad_out
    gb = np.apply_along_axis(np.sum, 0, grad_out)
    return gX, gW, gb


def softmax(scores):
    rows = []
    for r in scores:
        rows.append(np.exp(r - log_total(r)))
    return np.array(rows)


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    T = np.column_stack([np.where(y == c, 1, 0) for c in range(K)])
    diff = T - softmax(scores)
    logs = [r[c] - log_total(r) for r, c in zip(scores, y)]
    L = -sum(logs)/N
    return L, -diff/N


def log_total(r):
    m = r.max()
    return m + np.log(np.sum(np.exp(r - m)))


def init_params(n_in, n_hidden, n_out, rng):
    return {'b1': np.full(n_hidden, 0.), 'W1': weights(n_in, n_hidden, rng),
            'b2': np.full(n_out, 0.), 'W2': weights(n_hidden, n_out, rng)}


def weights(a, b, rng):
    r = np.sqrt(6/(a + b))
    return np.reshape(rng.uniform(-r, r, size=a*b), (a, b), order='F')


def forward(params, X):
    Z = sigmoid(linear(X, params['W1'], params['b1']))
    S = linear(Z, params['W2'], params['b2'])
    return S, Z


def predict(params, X):
    S, _ = forward(params, X)
    return np.array([np.argmax(r) for r in S])


def backward(params, X, y):
    G = {}
    S, Z = forward(params, X)
    L, gS = softmax_cross_entropy(S, y)
    back = linear_backward(gS, Z, params['W2'])
    G['b2'] = back[2]
    G['W2'] = back[1]
    front = linear_backward(sigmoid_backward(back[0], Z), X, params['W1'])
    G['b1'] = front[2]
    G['W1'] = front[1]
    return L, G


def sgd_step(params, grads, lr):
    keys = sorted(params)
    return dict(zip(keys, [params[k] - lr*grads[k] for k in keys]))


def train(params, X, y, orders, lr, batch_size):
    Ls = []
    for o in orders:
        for b in [o[j:j + batch_size] for j in range(0, len(o), batch_size)]:
            L, G = backward(params, X[b], y[b])
            params = sgd_step(params, G, lr)
        L, G = backward(params, X, y)
        Ls.append(L)
    return params, Ls


def attempt(X, y, eta, epochs, rng):
    start = init_params(64, 32, 10, rng)
    os = [rng.permutation(len(y)) for _ in range(epochs)]
    net, _ = train(start, X, y, os, eta, 25)
    return net


def fit_digits(X, y, rng):
    # quick search for a good eta
    etas = [0.4, 0.8, 1.4]
    hits = []
    use = rng.random(len(y)) < 0.8
    rest = ~use
    for eta in etas:
        guess = predict(attempt(X[use], y[use], eta, 8, rng), X[rest])
        hits.append(np.mean(guess == y[rest]))
    winner = etas[np.argmax(hits)]
    return attempt(X, y, winner, 32, rng)
