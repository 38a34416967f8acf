import numpy as np


class Adam:
    def __init__(self, like, lr=1e-2, betas=(0.9, 0.999), eps=1e-8, weight_decay=0.0):
        self.lr, self.betas, self.eps, self.wd = lr, betas, eps, weight_decay
        self.state = {k: (np.zeros_like(p), np.zeros_like(p)) for k, p in like.items()}
        self.t = 0

    def step(self, params, grads):
        self.t += 1
        b1, b2 = self.betas
        for k, (m, v) in self.state.items():
            m += (1 - b1) * (grads[k] - m)
            v += (1 - b2) * (grads[k] ** 2 - v)
            denom = np.sqrt(v / (1 - b2**self.t)) + self.eps
            if params[k].ndim > 1:  # decoupled decay, not on biases
                params[k] *= 1 - self.lr * self.wd
            params[k] -= self.lr / (1 - b1**self.t) * m / denom


def sigmoid(a):
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def logsumexp(x):
    m = x.max(axis=-1, keepdims=True)
    return m + np.log(np.exp(x - m).sum(axis=-1, keepdims=True))


def softmax(scores):
    return np.exp(scores - logsumexp(scores))


def softmax_cross_entropy(scores, y):
    nll = logsumexp(scores) - np.take_along_axis(scores, y[:, None], axis=-1)
    dlogits = softmax(scores)
    np.subtract.at(dlogits, (np.arange(len(y)), y), 1)
    return nll.mean().item(), dlogits / len(y)


def xavier_(w, rng):
    bound = (6 / sum(w.shape)) ** 0.5
    w[...] = rng.uniform(-bound, bound, w.shape)


def init_params(n_in, n_hidden, n_out, rng):
    shapes = {"W1": (n_in, n_hidden), "b1": (n_hidden,), "W2": (n_hidden, n_out), "b2": (n_out,)}
    state = {k: np.zeros(s) for k, s in shapes.items()}
    xavier_(state["W1"], rng)
    xavier_(state["W2"], rng)
    return state


def forward(params, X):
    h = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(h, params["W2"], params["b2"]), h


def predict(params, X):
    logits, _ = forward(params, X)
    return logits.argmax(axis=-1)


def backward(params, X, y):
    logits, h = forward(params, X)
    loss, dlogits = softmax_cross_entropy(logits, y)
    dh, dW2, db2 = linear_backward(dlogits, h, params["W2"])
    _, dW1, db1 = linear_backward(sigmoid_backward(dh, h), X, params["W1"])
    return loss, {"W1": dW1, "b1": db1, "W2": dW2, "b2": db2}


def sgd_step(params, grads, lr):
    for k, p in params.items():
        p -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for perm in orders:
        xs, ys = X[perm], y[perm]
        for i in range(0, len(perm), batch_size):
            _, grads = backward(params, xs[i : i + batch_size], ys[i : i + batch_size])
            sgd_step(params, grads, lr)
        losses.append(softmax_cross_entropy(forward(params, X)[0], y)[0])
    return params, np.array(losses)


def fit_digits(X, y, rng):
    model = init_params(X.shape[1], 128, 10, rng)
    opt = Adam(model, weight_decay=0.02)
    max_steps = 3000
    for step in range(max_steps):
        opt.lr = 0.01 * (1 + np.cos(np.pi * step / max_steps))
        ix = rng.integers(len(X), size=64)
        xb = X[ix] + 0.1 * rng.standard_normal((64, X.shape[1]))
        opt.step(model, backward(model, xb, y[ix])[1])
    return model
