import numpy as np

def sigmoid(a): return .5 + .5*np.tanh(a/2)
def sigmoid_backward(grad_z, z): return grad_z*z*(1-z)
def linear(X, W, b): return X@W + b
def linear_backward(grad_out, X, W): return grad_out@W.T, X.T@grad_out, grad_out.sum(0)

def lsm(s): return s - np.logaddexp.reduce(s, 1)[:, None]
def softmax(scores): return np.exp(lsm(scores))

def softmax_cross_entropy(scores, y):
    t, l = np.eye(scores.shape[1])[y], lsm(scores)
    return -(t*l).sum(1).mean(), (np.exp(l)-t)/len(t)

def init_params(n_in, n_hidden, n_out, rng):
    u = lambda *s: rng.uniform(-1, 1, s)*(6/sum(s))**.5
    return dict(W1=u(n_in, n_hidden), b1=np.zeros(n_hidden), W2=u(n_hidden, n_out), b2=np.zeros(n_out))

def forward(params, X):
    h = sigmoid(X@params['W1'] + params['b1'])
    return h@params['W2'] + params['b2'], h

def predict(params, X): return forward(params, X)[0].argmax(1)

def backward(params, X, y):
    s, h = forward(params, X)
    L, d = softmax_cross_entropy(s, y)
    e = d@params['W2'].T*h*(1-h)
    return L, dict(W1=X.T@e, b1=e.sum(0), W2=h.T@d, b2=d.sum(0))

def sgd_step(params, grads, lr): return {k: v-lr*grads[k] for k, v in params.items()}

def train(params, X, y, orders, lr, batch_size):
    ls = []
    for o in orders:
        for i in np.split(o, range(batch_size, len(o), batch_size)):
            params = sgd_step(params, backward(params, X[i], y[i])[1], lr)
        ls += [backward(params, X, y)[0]]
    return params, ls

def fit_digits(X, y, rng):
    return train(init_params(64, 64, 10, rng), X, y, [rng.permutation(len(y)) for _ in range(80)], 1., 50)[0]
