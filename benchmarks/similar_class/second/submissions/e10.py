import numpy as np


# ------------------------------------------------------------
# Q1
# ------------------------------------------------------------
def sigmoid(a):
    a_lim = np.clip(a, -700, 700)   # saturate
    return 1.0 / (1.0 + np.exp(-a_lim))


def sigmoid_backward(grad_z, z):
    gain = z * (1.0 - z)
    return gain * grad_z


# ------------------------------------------------------------
# Q2
# ------------------------------------------------------------
def linear(X, W, b):
    return (W.T @ X.T + b.reshape(-1, 1)).T


def linear_backward(grad_out, X, W):
    ones = np.ones(X.shape[0])
    grad_b = ones @ grad_out
    grad_W = X.T @ grad_out
    grad_X = (W @ grad_out.T).T
    return grad_X, grad_W, grad_b


# ------------------------------------------------------------
# Q3
# ------------------------------------------------------------
def softmax(scores):
    peak = np.amax(scores, axis=1).reshape(-1, 1)
    num = np.exp(scores - peak)
    den = np.sum(num, axis=1).reshape(-1, 1)
    return num / den


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    ref = np.zeros(N * K)
    ref[np.arange(N) * K + y] = 1.0     # sub2ind
    ref = ref.reshape(N, K)
    s = scores - np.amax(scores, axis=1).reshape(-1, 1)
    J = np.sum(np.log(np.sum(np.exp(s), axis=1))) - np.sum(s * ref)
    err = softmax(s) - ref
    return J / N, err / N


# ------------------------------------------------------------
# Q4
# ------------------------------------------------------------
def init_params(n_in, n_hidden, n_out, rng):
    W1 = (rng.random((n_in, n_hidden)) - 0.5) * 2.0 * np.sqrt(6.0 / (n_in + n_hidden))
    W2 = (rng.random((n_hidden, n_out)) - 0.5) * 2.0 * np.sqrt(6.0 / (n_hidden + n_out))
    return {'W1': W1, 'b1': np.zeros((n_hidden,)), 'W2': W2, 'b2': np.zeros((n_out,))}


def forward(params, X):
    u1 = linear(X, params['W1'], params['b1'])
    x1 = sigmoid(u1)
    u2 = linear(x1, params['W2'], params['b2'])
    return u2, x1


def predict(params, X):
    u2, x1 = forward(params, X)
    return np.argsort(u2, axis=1)[:, -1]


# ------------------------------------------------------------
# Q5 (adjoint pass)
# ------------------------------------------------------------
def backward(params, X, y):
    u2, x1 = forward(params, X)
    J, lam2 = softmax_cross_entropy(u2, y)
    lam1 = sigmoid_backward(lam2 @ params['W2'].T, x1)
    dJ = dict.fromkeys(params)
    dJ['W1'], dJ['b1'] = linear_backward(lam1, X, params['W1'])[1:]
    dJ['W2'], dJ['b2'] = linear_backward(lam2, x1, params['W2'])[1:]
    return J, dJ


# ------------------------------------------------------------
# Q6
# ------------------------------------------------------------
def sgd_step(params, grads, lr):
    nxt = params.copy()
    for f in nxt:
        nxt[f] = nxt[f] + (-lr) * grads[f]
    return nxt


def train(params, X, y, orders, lr, batch_size):
    N = X.shape[0]
    edges = list(range(0, N, batch_size)) + [N]
    J_hist = np.full(orders.shape[0], np.nan)
    for k in range(orders.shape[0]):
        for k0, k1 in zip(edges[:-1], edges[1:]):
            sel = orders[k, k0:k1]
            J, dJ = backward(params, X[sel, :], y[sel])
            params = sgd_step(params, dJ, lr)
        J, dJ = backward(params, X, y)
        J_hist[k] = J
    return params, J_hist


# ------------------------------------------------------------
# Q7
# ------------------------------------------------------------
def fit_digits(X, y, rng):
    theta = init_params(64, 45, 10, rng)
    mu = 1.5
    J_prev = np.inf
    for k in range(70):
        theta, J = train(theta, X, y, rng.permutation(y.size).reshape(1, -1), mu, 50)
        if J[-1] > J_prev:      # back off the gain when it rings
            mu = 0.85 * mu
        J_prev = J[-1]
    return theta
