import numpy as np


class Adam:
    def __init__(self, params, lr=1e-2, betas=(0.9, 0.999), eps=1e-8):
        self.lr, self.betas, self.eps = lr, betas, eps
        self.m = {k: np.zeros_like(p) for k, p in params.items()}
        self.v = {k: np.zeros_like(p) for k, p in params.items()}
        self.t = 0

    def step(self, params, grads):
        self.t += 1
        b1, b2 = self.betas
        for k, g in grads.items():
            self.m[k] = b1 * self.m[k] + (1 - b1) * g
            self.v[k] = b2 * self.v[k] + (1 - b2) * g * g
            m_hat = self.m[k] / (1 - b1 ** self.t)
            v_hat = self.v[k] / (1 - b2 ** self.t)
            params[k] -= self.lr * m_hat / (np.sqrt(v_hat) + self.eps)


def sigmoid(a):
    e = np.exp(-np.abs(a))
    return np.where(a >= 0, 1 / (1 + e), e / (1 + e))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    dx = grad_out @ W.T
    dw = X.T @ grad_out
    db = grad_out.sum(axis=0)
    return dx, dw, db


def logsumexp(x):
    m = x.max(axis=-1, keepdims=True)
    return m + np.log(np.exp(x - m).sum(axis=-1, keepdims=True))


def softmax(scores):
    return np.exp(scores - logsumexp(scores))


def softmax_cross_entropy(scores, y):
    B = len(scores)
    nll = logsumexp(scores) - np.take_along_axis(scores, y[:, None], axis=1)
    dlogits = softmax(scores)
    dlogits[np.arange(B), y] -= 1.0
    dlogits /= B
    return nll.mean().item(), dlogits


def init_params(n_in, n_hidden, n_out, rng):
    def xavier(*shape):
        a = np.sqrt(6 / sum(shape))
        return rng.uniform(-a, a, shape)

    return {"W1": xavier(n_in, n_hidden), "b1": np.zeros(n_hidden),
            "W2": xavier(n_hidden, n_out), "b2": np.zeros(n_out)}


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
    dh, dW2, db2 = linear_backward(dlogits, h, params["W2"])
    _, dW1, db1 = linear_backward(sigmoid_backward(dh, h), X, params["W1"])
    return loss, dict(W1=dW1, b1=db1, W2=dW2, b2=db2)


def sgd_step(params, grads, lr):
    for k, p in params.items():
        p -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = np.empty(len(orders))
    for epoch, perm in enumerate(orders):
        for i in range(0, len(X), batch_size):
            ix = perm[i:i + batch_size]
            xb, yb = X[ix], y[ix]
            _, grads = backward(params, xb, yb)
            sgd_step(params, grads, lr)
        losses[epoch], _ = softmax_cross_entropy(forward(params, X)[0], y)
    return params, losses


def fit_digits(X, y, rng):
    model = init_params(64, 128, 10, rng)
    opt = Adam(model)
    max_steps, wd = 3000, 1e-4
    for step in range(max_steps):
        opt.lr = 0.005 * (1 + np.cos(np.pi * step / max_steps))
        ix = rng.integers(len(X), size=64)
        xb = X[ix] + rng.normal(0, 0.1, (64, X.shape[1]))  # cheap augmentation
        _, grads = backward(model, xb, y[ix])
        for k in ("W1", "W2"):
            grads[k] += wd * model[k]
        opt.step(model, grads)
    return model
