import numpy as np
from numpy import einsum, exp, log, sqrt, newaxis

# indices: n example, d input, m hidden, k class

def sigmoid(a):
    # Fermi function, written with tanh so that nothing overflows
    return 0.5*(1 + np.tanh(a/2))

def sigmoid_backward(grad_z, z):
    return (z - z**2)*grad_z

def linear(X, W, b):
    return einsum('nd,dm->nm', X, W) + b[newaxis, :]

def linear_backward(grad_out, X, W):
    G = grad_out
    return einsum('nm,dm->nd', G, W), einsum('nd,nm->dm', X, G), einsum('nm->m', G)

def lnZ(s):
    """log partition function of each row"""
    s0 = s.max(1)
    return s0 + log(einsum('nk->n', exp(s - s0[:, newaxis])))

def softmax(scores):
    return exp(scores - lnZ(scores)[:, newaxis])

def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    delta = np.identity(K)[y]
    F = (lnZ(scores).sum() - einsum('nk,nk', delta, scores))/N
    return F, (softmax(scores) - delta)/N

def init_params(n_in, n_hidden, n_out, rng):
    D, M, K = n_in, n_hidden, n_out
    return {'W1': sqrt(6/(D + M))*rng.uniform(-1, 1, (D, M)), 'b1': np.zeros(M),
            'W2': sqrt(6/(M + K))*rng.uniform(-1, 1, (M, K)), 'b2': np.zeros(K)}

def forward(params, X):
    Z = sigmoid(linear(X, params['W1'], params['b1']))
    S = linear(Z, params['W2'], params['b2'])
    return S, Z

def predict(params, X):
    return forward(params, X)[0].argmax(1)

def backward(params, X, y):
    S, Z = forward(params, X)
    F, dS = softmax_cross_entropy(S, y)
    dA = einsum('nk,mk->nm', dS, params['W2'])*Z*(1 - Z)
    return F, {'W1': einsum('nd,nm->dm', X, dA), 'b1': dA.sum(0),
               'W2': einsum('nm,nk->mk', Z, dS), 'b2': dS.sum(0)}

def sgd_step(params, grads, lr):
    for q, dq in grads.items():
        params[q] = params[q] - lr*dq
    return params

def train(params, X, y, orders, lr, batch_size):
    cuts = np.arange(batch_size, len(X), batch_size)
    F = np.empty(len(orders))
    for t, sweep in enumerate(orders):
        for n in np.split(sweep, cuts):
            params = sgd_step(params, backward(params, X[n], y[n])[1], lr)
        F[t], _ = softmax_cross_entropy(forward(params, X)[0], y)
    return params, F

def fit_digits(X, y, rng):
    # damped particle in the loss landscape
    dt, gamma = 0.2, 0.1
    theta = init_params(64, 50, 10, rng)
    v = {q: 0*theta[q] for q in theta}
    for t in range(2500):
        n = rng.integers(len(X), size=40)
        _, force = backward(theta, X[n], y[n])
        for q in v:
            v[q] = (1 - gamma)*v[q] + force[q]
        theta = sgd_step(theta, v, dt/(1 + t/1000))
    return theta
