import numpy as np
from numpy import einsum, exp, log, sqrt

def sigmoid(a):
    # sigma(a) = (1 + tanh(a/2))/2
    return .5*(1 + np.tanh(a/2))

def sigmoid_backward(grad_z, z):
    return (z - z**2)*grad_z

def linear(X, W, b):
    return einsum('nd,dm->nm', X, W) + b[None, :]

def linear_backward(grad_out, X, W):
    G = grad_out
    return einsum('nm,dm->nd', G, W), einsum('nd,nm->dm', X, G), einsum('nm->m', G)

def logZ(s):
    # log partition function
    return np.logaddexp.reduce(s, axis=1)

def softmax(scores):
    return exp(scores - logZ(scores)[:, None])

def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    delta = y[:, None] == np.arange(K)
    return np.mean(logZ(scores) - scores[delta]), (softmax(scores) - delta)/N

def init_params(n_in, n_hidden, n_out, rng):
    U = lambda i, j: sqrt(6/(i+j))*(2*rng.random((i, j)) - 1)
    return dict(W1=U(n_in, n_hidden), b1=np.zeros(n_hidden), W2=U(n_hidden, n_out), b2=np.zeros(n_out))

def forward(params, X):
    Z = sigmoid(X@params['W1'] + params['b1'])
    return Z@params['W2'] + params['b2'], Z

def predict(params, X):
    return forward(params, X)[0].argmax(1)

def backward(params, X, y):
    S, Z = forward(params, X)
    L, d2 = softmax_cross_entropy(S, y)
    d1 = (d2@params['W2'].T)*Z*(1-Z)
    return L, dict(W1=X.T@d1, b1=d1.sum(0), W2=Z.T@d2, b2=d2.sum(0))

def sgd_step(params, grads, lr):
    return {k: params[k] - lr*grads[k] for k in params}

def train(params, X, y, orders, lr, batch_size):
    cuts = np.arange(batch_size, len(y), batch_size)
    L = []
    for perm in orders:
        for I in np.split(perm, cuts):
            params = sgd_step(params, backward(params, X[I], y[I])[1], lr)
        L += [backward(params, X, y)[0]]
    return params, np.array(L)

def fit_digits(X, y, rng):
    # heavy ball, full batch: damped oscillator with friction 1-beta
    theta = init_params(64, 50, 10, rng)
    v = {k: 0*theta[k] for k in theta}
    beta, eta = .9, .7
    for t in range(600):
        g = backward(theta, X, y)[1]
        v = {k: beta*v[k] + g[k] for k in v}
        theta = sgd_step(theta, v, eta)
    return theta
