"""One-hidden-layer MLP. fit_digits uses Adam."""
import numpy as np


def sigmoid(a):
    with np.errstate(over="ignore"):
        return np.reciprocal(1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    dx = grad_out @ W.T
    dw = X.T @ grad_out
    db = grad_out.sum(0)
    return dx, dw, db


def softmax(scores):
    x = np.exp(scores - scores.max(-1, keepdims=True))
    x /= x.sum(-1, keepdims=True)
    return x


def softmax_cross_entropy(scores, y):
    bsz = scores.shape[0]
    gold = (np.arange(bsz), y)
    logits = scores - scores.max(-1, keepdims=True)
    logits -= np.log(np.exp(logits).sum(-1, keepdims=True))
    dlogits = np.exp(logits)
    dlogits[gold] -= 1
    dlogits /= bsz
    return -logits[gold].mean(), dlogits


def init_params(n_in, n_hidden, n_out, rng):
    def xavier_uniform(i, o):
        a = np.sqrt(6 / (i + o))
        return rng.uniform(-a, a, (i, o))

    return dict(W1=xavier_uniform(n_in, n_hidden), W2=xavier_uniform(n_hidden, n_out),
                b1=np.zeros(n_hidden), b2=np.zeros(n_out))


def forward(params, X):
    h = sigmoid(linear(X, params["W1"], params["b1"]))
    logits = linear(h, params["W2"], params["b2"])
    return logits, h


def predict(params, X):
    logits, _ = forward(params, X)
    return logits.argmax(-1)


def backward(params, X, y):
    logits, h = forward(params, X)
    loss, dlogits = softmax_cross_entropy(logits, y)
    dh, dw2, db2 = linear_backward(dlogits, h, params["W2"])
    _, dw1, db1 = linear_backward(sigmoid_backward(dh, h), X, params["W1"])
    return loss, dict(W1=dw1, W2=dw2, b1=db1, b2=db2)


def sgd_step(params, grads, lr):
    for k, p in params.items():
        p -= lr * grads[k]
    return params


def loader(idx, bsz):
    return (idx[i:i + bsz] for i in range(0, len(idx), bsz))


def train(params, X, y, orders, lr, batch_size):
    curve = []
    for sampler in orders:
        for ix in loader(sampler, batch_size):
            _, g = backward(params, X[ix], y[ix])
            params = sgd_step(params, g, lr)
        logits, _ = forward(params, X)
        curve += [softmax_cross_entropy(logits, y)[0].item()]
    return params, curve


class Adam:
    def __init__(self, params, lr=1e-2, betas=(0.9, 0.999), wd=1e-2):
        self.params, self.lr, self.betas, self.wd = params, lr, betas, wd
        self.m = {k: np.zeros_like(p) for k, p in params.items()}
        self.v = {k: np.zeros_like(p) for k, p in params.items()}
        self.t = 0

    def step(self, grads):
        self.t += 1
        b1, b2 = self.betas
        for k, g in grads.items():
            self.m[k] = b1 * self.m[k] + (1 - b1) * g
            self.v[k] = b2 * self.v[k] + (1 - b2) * g * g
            m_hat = self.m[k] / (1 - b1 ** self.t)
            v_hat = self.v[k] / (1 - b2 ** self.t)
            self.params[k] -= self.lr * (m_hat / (np.sqrt(v_hat) + 1e-8) + self.wd * self.params[k])


def fit_digits(X, y, rng):
    model = init_params(X.shape[-1], 128, 10, rng)
    opt = Adam(model)
    for epoch in range(60):
        for ix in loader(rng.permutation(len(X)), 64):
            opt.step(backward(model, X[ix], y[ix])[1])
    return model
