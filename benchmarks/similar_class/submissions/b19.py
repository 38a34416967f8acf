import numpy as np
from types import SimpleNamespace as struct


def sigmoid(a):
    return 1.0/(1.0+np.exp(-a))  # Eq. (1)


def sigmoid_backward(grad_z, z):
    return grad_z*z*(1.0-z)


def linear(X, W, b):
    return X@W+b  # (N x D)(D x M) + (M)


def linear_backward(grad_out, X, W):
    grad_X = grad_out@W.T
    grad_W = X.T@grad_out
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    c_n = np.vstack(np.max(scores, axis=1))
    numer = np.exp(scores-c_n)
    denom = np.vstack(np.sum(numer, axis=1))
    p_nk = numer/denom
    return p_nk


def softmax_cross_entropy(scores, y):
    N = float(scores.shape[0])
    c_n = np.vstack(np.max(scores, axis=1))
    logp_nk = (scores-c_n)-np.vstack(np.log(np.sum(np.exp(scores-c_n), axis=1)))
    kk, yy = np.meshgrid(np.arange(scores.shape[1]), y)
    t_nk = 1.0*(kk == yy)
    L = -(1/N)*np.sum(np.sum(t_nk*logp_nk))
    dL = (1/N)*(np.exp(logp_nk)-t_nk)
    return L, dL


def init_params(n_in, n_hidden, n_out, rng):
    r = lambda fan_in, fan_out: np.sqrt(6/(fan_in+fan_out))
    net = struct()
    net.W1 = rng.uniform(-r(n_in, n_hidden), r(n_in, n_hidden), (n_in, n_hidden))
    net.W2 = rng.uniform(-r(n_hidden, n_out), r(n_hidden, n_out), (n_hidden, n_out))
    net.b1 = np.zeros(n_hidden)
    net.b2 = np.zeros(n_out)
    return vars(net)


def forward(params, X):
    net = struct(**params)
    Z = sigmoid(linear(X, net.W1, net.b1))
    S = linear(Z, net.W2, net.b2)
    return S, Z


def predict(params, X):
    S, _ = forward(params, X)
    return np.argmax(S, axis=1)


def backward(params, X, y):
    # loads go down the structure, reactions come back up
    net = struct(**params)
    d = struct()
    S, Z = forward(params, X)
    L, d.S = softmax_cross_entropy(S, y)
    d.Z, d.W2, d.b2 = linear_backward(d.S, Z, net.W2)
    d.A = sigmoid_backward(d.Z, Z)
    d.X, d.W1, d.b1 = linear_backward(d.A, X, net.W1)
    return L, {field: getattr(d, field) for field in params}


def sgd_step(params, grads, lr):
    for field in params:
        params[field] = params[field]-lr*grads[field]
    return params


def train(params, X, y, orders, lr, batch_size):
    L_hist = []
    pad = -X.shape[0] % batch_size
    for i_ep in range(orders.shape[0]):
        # connectivity table: one batch on each row, -1 marks an empty slot
        table = np.hstack((orders[i_ep, :], -np.ones(pad, dtype=int))).reshape(-1, batch_size)
        for element in table:
            nodes = element[element >= 0]
            _, dL = backward(params, X[nodes, :], y[nodes])
            params = sgd_step(params, dL, lr)
        L, _ = backward(params, X, y)
        L_hist.append(L)
    return params, L_hist


def fit_digits(X, y, rng):
    opts = struct(M=50, eta=0.9, B=32, epochs=60)
    N_use = X.shape[0]-X.shape[0] % opts.B  # avoid a short last batch
    params = init_params(64, opts.M, 10, rng)
    in_order = np.arange(N_use).reshape(1, N_use)
    for i_ep in range(opts.epochs):
        pick = rng.permutation(X.shape[0])[0:N_use]
        params, L = train(params, X[pick, :], y[pick], in_order, opts.eta, opts.B)
    return params
