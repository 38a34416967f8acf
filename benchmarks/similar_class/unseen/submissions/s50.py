"""A tiny reverse-mode tape, because I wanted to see how autograd works."""
import numpy as np


def sigmoid(a):
    top = np.maximum(a, 0)
    on, off = np.exp(a - top), np.exp(-top)  # two-class softmax
    return on / (on + off)


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, grad_out.sum(axis=0)


def softmax(scores):
    votes = np.exp(scores - scores.max(axis=1, keepdims=True))
    votes /= votes.sum(axis=1, keepdims=True)
    return votes


def softmax_cross_entropy(scores, y):
    size, = y.shape
    lowered = scores - scores.max(axis=1, keepdims=True)
    seed = softmax(lowered)
    total = np.log(np.exp(lowered).sum(axis=1)).sum()
    for cell in enumerate(y):
        total -= lowered[cell]
        seed[cell] -= 1
    return total / size, seed / size


PROGRAM = [
    ("A", "linear", ("X", "W1", "b1")),
    ("Z", "sigmoid", ("A",)),
    ("S", "linear", ("Z", "W2", "b2")),
]
OPS = {"linear": linear, "sigmoid": sigmoid}


def run(params, X):
    env = dict(params, X=X)
    for target, op, args in PROGRAM:
        env[target] = OPS[op](*[env[a] for a in args])
    return env


def init_params(n_in, n_hidden, n_out, rng):
    env = {}
    width = {"X": n_in, "A": n_hidden, "Z": n_hidden, "S": n_out}
    for target, op, args in PROGRAM:
        if op == "linear":
            source, weight, bias = args
            r = np.sqrt(6 / (width[source] + width[target]))
            env[weight] = rng.uniform(-r, r, (width[source], width[target]))
            env[bias] = np.zeros(width[target])
    return env


def forward(params, X):
    env = run(params, X)
    return env["S"], env["Z"]


def predict(params, X):
    return run(params, X)["S"].argmax(axis=1)


def backward(params, X, y):
    env = run(params, X)
    loss, seed = softmax_cross_entropy(env["S"], y)
    adjoint = {"S": seed}
    for target, op, args in PROGRAM[::-1]:
        if op == "linear":
            adjoint.update(zip(args, linear_backward(adjoint[target], env[args[0]], env[args[1]])))
        else:
            adjoint[args[0]] = sigmoid_backward(adjoint[target], env[target])
    return loss, {leaf: adjoint[leaf] for leaf in params}


def sgd_step(params, grads, lr):
    for leaf in params:
        params[leaf] = params[leaf] - lr * grads[leaf]
    return params


def train(params, X, y, orders, lr, batch_size):
    report = []
    for order in orders:
        for at in range(0, len(order), batch_size):
            some = order[at:at + batch_size]
            _, adjoint = backward(params, X[some], y[some])
            sgd_step(params, adjoint, lr)
        report.append(softmax_cross_entropy(run(params, X)["S"], y)[0])
    return params, report


def fit_digits(X, y, rng):
    params = init_params(64, 64, 10, rng)
    for lr in np.interp(range(40), [0, 6, 39], [0.3, 1.8, 0.05]):  # one cycle
        train(params, X, y, [rng.permutation(len(y))], lr, 24)
    return params
