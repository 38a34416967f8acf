"""Neural net homework.

Each op returns (value, vjp), JAX style, so backward() is function composition.
"""
import numpy as np


def sigmoid(a):
    return np.exp(np.minimum(a, 0)) / (1 + np.exp(-np.abs(a)))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(0)


def softmax(scores):
    u = np.exp(scores - scores.max(-1, keepdims=True))
    return u / u.sum(-1, keepdims=True)


def softmax_cross_entropy(scores, y):
    p = softmax(scores)
    # the largest probability is at least 1/K, so its log is safe, and gives log Z
    log_z = scores.max(-1) - np.log(p.max(-1))
    mask = np.arange(p.shape[-1]) == y[..., None]
    return (log_z - scores[mask]).mean(), np.where(mask, p - 1, p) / len(p)


def init_params(n_in, n_hidden, n_out, rng):
    def leaf(*shape):
        if len(shape) == 1:
            return np.zeros(shape)
        scale = np.sqrt(6 / (shape[0] + shape[1]))
        return scale * rng.uniform(-1, 1, shape)

    return {"W1": leaf(n_in, n_hidden), "b1": leaf(n_hidden), "W2": leaf(n_hidden, n_out), "b2": leaf(n_out)}


def tree_map(fn, tree, *rest):
    return {k: fn(v, *(t[k] for t in rest)) for k, v in tree.items()}


def affine_op(x, w, b):
    return linear(x, w, b), lambda ct: linear_backward(ct, x, w)


def sigmoid_op(x):
    out = sigmoid(x)
    return out, lambda ct: sigmoid_backward(ct, out)


def model_op(params, x):
    pre, vjp_in = affine_op(x, params["W1"], params["b1"])
    post, vjp_act = sigmoid_op(pre)
    logits, vjp_out = affine_op(post, params["W2"], params["b2"])

    def vjp(ct):
        ct, w2, b2 = vjp_out(ct)
        ct, w1, b1 = vjp_in(vjp_act(ct))
        return dict(W1=w1, b1=b1, W2=w2, b2=b2)

    return (logits, post), vjp


def forward(params, X):
    return model_op(params, X)[0]


def predict(params, X):
    return forward(params, X)[0].argmax(-1)


def backward(params, X, y):
    (logits, _), vjp = model_op(params, X)
    value, ct = softmax_cross_entropy(logits, y)
    return value, vjp(ct)


def sgd_step(params, grads, lr):
    return tree_map(lambda p, g: p - lr * g, params, grads)


def train(params, X, y, orders, lr, batch_size):
    metrics = []
    for perm in orders:
        batches = [perm[s : s + batch_size] for s in range(0, len(perm), batch_size)]
        for idx in batches:
            _, grads = backward(params, X[idx], y[idx])
            params = sgd_step(params, grads, lr)
        value, _ = backward(params, X, y)
        metrics.append(value)
    return params, metrics


def fit_digits(X, y, rng):
    params = init_params(X.shape[-1], 80, 10, rng)
    velocity = tree_map(np.zeros_like, params)
    ema = params
    for _ in range(60):
        for idx in np.array_split(rng.permutation(len(X)), 32):
            _, grads = backward(params, X[idx], y[idx])
            velocity = tree_map(lambda v, g, p: 0.9 * v + g + 1e-4 * p, velocity, grads, params)
            params = sgd_step(params, velocity, 0.2)
            ema = tree_map(lambda e, p: 0.99 * e + 0.01 * p, ema, params)
    return ema
