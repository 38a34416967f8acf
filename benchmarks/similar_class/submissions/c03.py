import numpy as np
from numpy import einsum

# index letters follow the handout: n example, d input, m hidden, k class


def sigmoid(a):
    return np.exp(-np.logaddexp(0, -a))


def sigmoid_backward(grad_z, z):
    return (z - z**2) * grad_z


def linear(X, W, b):
    return einsum("nd,dm->nm", X, W) + b[None, :]


def linear_backward(grad_out, X, W):
    G = grad_out
    return (einsum("nm,dm->nd", G, W),
            einsum("nd,nm->dm", X, G),
            einsum("nm->m", G))


def softmax(scores):
    E = np.exp(scores - scores.max(-1)[:, None])
    return einsum("nk,n->nk", E, 1 / E.sum(-1))


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    T = (y[:, None] == np.arange(K)).astype(float)
    c = scores.max(-1)
    logZ = c + np.log(np.exp(scores - c[:, None]).sum(-1))
    # L = <log Z> - <s_y>
    L = np.mean(logZ - einsum("nk,nk->n", T, scores))
    return L, (softmax(scores) - T) / N


def init_params(n_in, n_hidden, n_out, rng):
    dims = [n_in, n_hidden, n_out]
    theta = {}
    for l in (1, 2):
        r = np.sqrt(6 / (dims[l - 1] + dims[l]))
        theta[f"W{l}"] = r * (2 * rng.random((dims[l - 1], dims[l])) - 1)
        theta[f"b{l}"] = np.zeros(dims[l])
    return theta


def forward(params, X):
    A = linear(X, params["W1"], params["b1"])
    Z = sigmoid(A)
    S = linear(Z, params["W2"], params["b2"])
    return S, Z


def predict(params, X):
    return np.argmax(forward(params, X)[0], -1)


def backward(params, X, y):
    S, Z = forward(params, X)
    L, dS = softmax_cross_entropy(S, y)
    dA = einsum("nk,mk,nm->nm", dS, params["W2"], Z * (1 - Z))
    return L, {"W2": einsum("nm,nk->mk", Z, dS), "b2": einsum("nk->k", dS),
               "W1": einsum("nd,nm->dm", X, dA), "b1": einsum("nm->m", dA)}


def sgd_step(params, grads, lr):
    for k, g in grads.items():
        params[k] = params[k] - lr * g
    return params


def train(params, X, y, orders, lr, batch_size):
    E, N = np.shape(orders)
    L = np.empty(E)
    which = np.arange(N) // batch_size  # batch number of each position
    for e in range(E):
        for j in np.unique(which):
            B = orders[e][which == j]
            sgd_step(params, backward(params, X[B], y[B])[1], lr)
        L[e], _ = softmax_cross_entropy(forward(params, X)[0], y)
    return params, L


def fit_digits(X, y, rng):
    # centred inputs condition the problem better; (X - mu) W + b = X W + (b - mu W)
    mu = X.mean(0)
    theta = init_params(64, 40, 10, rng)
    pi = rng.random((45, len(X))).argsort(-1)
    theta, _ = train(theta, X - mu, y, pi, 1.5, 20)
    theta["b1"] = theta["b1"] - mu @ theta["W1"]
    return theta
