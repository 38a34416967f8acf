"""Everything in index notation: n example, d input, m hidden, k class."""
import numpy as np
from numpy import einsum


def sigmoid(a):
    # Fermi function, written so it cannot overflow
    return 0.5 * (1 + np.tanh(a / 2))


def sigmoid_backward(grad_z, z):
    return (z - z**2) * grad_z


def linear(X, W, b):
    return einsum("nd,dm->nm", X, W) + b[None, :]


def linear_backward(grad_out, X, W):
    return (einsum("nm,dm->nd", grad_out, W),
            einsum("nd,nm->dm", X, grad_out),
            einsum("nm->m", grad_out))


def log_partition(s):
    """ln Z for energies -s at beta = 1"""
    ground = s.max(axis=1)
    return ground + np.log(einsum("nk->n", np.exp(s - ground[:, None])))


def softmax(scores):
    return np.exp(scores - log_partition(scores)[:, None])


def softmax_cross_entropy(scores, y):
    delta = np.eye(scores.shape[1])[y]  # Kronecker
    energy = -einsum("nk,nk->n", delta, scores)
    return (energy + log_partition(scores)).mean(), (softmax(scores) - delta) / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    dims = (n_in, n_hidden, n_out)
    theta = {}
    for l in (1, 2):
        shape = dims[l - 1:l + 1]
        theta[f"W{l}"] = (6 / sum(shape))**0.5 * rng.uniform(-1, 1, shape)
        theta[f"b{l}"] = np.zeros(dims[l])
    return theta


def forward(params, X):
    z = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(z, params["W2"], params["b2"]), z


def predict(params, X):
    return forward(params, X)[0].argmax(axis=1)


def backward(params, X, y):
    s, z = forward(params, X)
    L, G = softmax_cross_entropy(s, y)
    H = einsum("nk,mk,nm,nm->nm", G, params["W2"], z, 1 - z)
    return L, {"W1": einsum("nd,nm->dm", X, H), "b1": einsum("nm->m", H),
               "W2": einsum("nm,nk->mk", z, G), "b2": einsum("nk->k", G)}


def sgd_step(params, grads, lr):
    return {mu: params[mu] - lr * grads[mu] for mu in params}


def train(params, X, y, orders, lr, batch_size):
    trajectory = []
    for sweep in orders:
        for n in np.split(sweep, range(batch_size, len(sweep), batch_size)):
            params = sgd_step(params, backward(params, X[n], y[n])[1], lr)
        trajectory.append(backward(params, X, y)[0])
    return params, np.array(trajectory)


def fit_digits(X, y, rng):
    # anneal: the step size plays the role of a temperature
    theta = init_params(64, 36, 10, rng)
    for T in np.geomspace(2.0, 0.2, 40):
        theta, _ = train(theta, X, y, rng.permutation(len(y))[None, :], T, 20)
    return theta
