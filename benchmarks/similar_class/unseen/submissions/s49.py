import numpy as np


def sigmoid(a):
    ans = np.zeros(a.shape)
    ok = a > -600
    ans[ok] = 1 / (1 + np.exp(-a[ok]))
    return ans


def sigmoid_backward(grad_z, z):
    ans = grad_z * z
    return ans - ans * z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return [grad_out @ W.T, X.T @ grad_out, sum(grad_out)]


def softmax(scores):
    n, k = scores.shape
    mx = np.full(n, -1e18)
    for j in range(k):
        mx = np.maximum(mx, scores[:, j])
    cols = [np.exp(scores[:, j] - mx) for j in range(k)]
    return np.transpose(cols / sum(cols))


def softmax_cross_entropy(scores, y):
    n = len(y)
    dp = softmax(scores)
    ans = 0
    for i in range(n):
        j = dp[i].argmax()
        # log p[y] = log p[j] + s[y] - s[j]
        ans += scores[i, j] - scores[i, y[i]] - np.log(dp[i, j])
        dp[i, y[i]] -= 1
    return ans / n, dp / n


def gen(n, m, rng):
    return (1 - 2 * rng.random((n, m))) * (6 / (n + m)) ** 0.5, np.zeros(m)


def init_params(n_in, n_hidden, n_out, rng):
    ans = {}
    ans["W1"], ans["b1"] = gen(n_in, n_hidden, rng)
    ans["W2"], ans["b2"] = gen(n_hidden, n_out, rng)
    return ans


def forward(params, X):
    u = sigmoid(linear(X, params["W1"], params["b1"]))
    v = linear(u, params["W2"], params["b2"])
    return v, u


def predict(params, X):
    v, u = forward(params, X)
    return v.argmax(1)


def backward(params, X, y):
    ans = {}
    v, u = forward(params, X)
    cost, cur = softmax_cross_entropy(v, y)
    cur, ans["W2"], ans["b2"] = linear_backward(cur, u, params["W2"])
    cur *= u * (1 - u)
    cur, ans["W1"], ans["b1"] = linear_backward(cur, X, params["W1"])
    return cost, ans


def sgd_step(params, grads, lr):
    for s in grads:
        params[s] -= lr * grads[s]
    return params


def train(params, X, y, orders, lr, batch_size):
    n = len(y)
    ans = []
    for p in orders:
        l = 0
        for r in range(1, n + 1):
            if r - l < batch_size and r < n:
                continue
            sgd_step(params, backward(params, X[p[l:r]], y[p[l:r]])[1], lr)
            l = r
        ans.append(backward(params, X, y)[0])
    return params, ans


def fit_digits(X, y, rng):
    ans = init_params(64, 64, 10, rng)
    T = 6000
    while T:
        p = rng.integers(0, len(y), 16)
        sgd_step(ans, backward(ans, X[p], y[p])[1], min(1, T / 3000))
        T -= 1
    return ans
