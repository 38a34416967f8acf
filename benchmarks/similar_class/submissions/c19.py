import numpy as np


def sigmoid(a):
    return 1.0 / (1 + np.exp(-np.maximum(a, -700)))

def sigmoid_backward(grad_z, z):
    return z * grad_z * (1 - z)

def linear(X, W, b):
    return np.tensordot(X, W, 1) + b

def linear_backward(grad_out, X, W):
    gx = np.inner(grad_out, W)
    gw = np.tensordot(X, grad_out, (0, 0))
    return gx, gw, sum(grad_out)

def softmax(scores):
    tmp = scores.copy()
    tmp -= np.vstack(tmp.max(axis=1))
    tmp = np.exp(tmp)
    return tmp / np.vstack(tmp.sum(axis=1))

def softmax_cross_entropy(scores, y):
    n = len(y)
    big = scores.max(axis=1)
    right = np.array([scores[i, c] for i, c in enumerate(y)])
    denom = np.exp(scores - big[:, None]).sum(axis=1)
    ans = -np.mean(right - big - np.log(denom))
    grad = softmax(scores)
    for i, c in enumerate(y):
        grad[i, c] -= 1
    return ans, grad * (1 / n)

def init_params(n_in, n_hidden, n_out, rng):
    d = {}
    r = np.sqrt(6 / (n_in + n_hidden))
    d['W1'] = rng.uniform(-r, r, [n_in, n_hidden])
    d['b1'] = np.array([0.0] * n_hidden)
    r = np.sqrt(6 / (n_out + n_hidden))
    d['W2'] = rng.uniform(-r, r, [n_hidden, n_out])
    d['b2'] = np.array([0.0] * n_out)
    return d

def forward(params, X):
    cur = linear(X, params['W1'], params['b1'])
    cur = hid = sigmoid(cur)
    cur = linear(cur, params['W2'], params['b2'])
    return cur, hid

def predict(params, X):
    return np.argmax(forward(params, X)[0], 1)

def backward(params, X, y):
    hid = sigmoid(linear(X, params['W1'], params['b1']))
    ans, g = softmax_cross_entropy(linear(hid, params['W2'], params['b2']), y)
    g, c, d = linear_backward(g, hid, params['W2'])
    g = sigmoid_backward(g, hid)
    g, a, b = linear_backward(g, X, params['W1'])
    return ans, {'W1': a, 'b1': b, 'W2': c, 'b2': d}

def sgd_step(params, grads, lr):
    return dict((k, params[k] - grads[k] * lr) for k in params)

def train(params, X, y, orders, lr, batch_size):
    ans = []
    for todo in map(list, orders):
        while todo:
            now = todo[:batch_size]
            del todo[:batch_size]
            params = sgd_step(params, backward(params, X[now], y[now])[-1], lr)
        ans.append(backward(params, X, y)[0])
    return params, ans

def fit_digits(X, y, rng):
    # best of 3 restarts, well inside the time limit
    runs = []
    for attempt in range(3):
        perms = [rng.choice(len(X), len(X), replace=False) for _ in range(30)]
        runs.append(train(init_params(64, 50, 10, rng), X, y, perms, 1.1, 50))
    runs.sort(key=lambda run: run[1][-1])
    return runs[0][0]
