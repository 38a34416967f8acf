import numpy as np

WIDTH = 60
STEP = 0.85
PATIENCE = 12


def linear(X, W, b):
    out = np.dot(X, W) + b
    return out


def linear_backward(grad_out, X, W):
    db = np.sum(grad_out, axis=0)
    dW = np.dot(X.T, grad_out)
    dX = np.dot(grad_out, W.T)
    return dX, dW, db


def sigmoid(a):
    # treat the two signs separately for stability
    a = np.asarray(a, dtype=float)
    nonneg = a >= 0
    z = np.empty_like(a)
    small = np.exp(a[~nonneg])
    z[~nonneg] = small / (small + 1)
    z[nonneg] = 1 / (np.exp(-a[nonneg]) + 1)
    return z


def sigmoid_backward(grad_z, z):
    return z * (1 - z) * grad_z


def softmax(scores):
    biggest = scores.max(axis=1, keepdims=True)
    num = np.exp(scores - biggest)
    return num / num.sum(axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    count = len(y)
    dscores = softmax(scores) / count
    dscores[range(count), y] -= 1 / count
    biggest = scores.max(axis=1)
    log_norm = biggest + np.log(np.exp(scores - biggest[:, None]).sum(axis=1))
    return np.mean(log_norm - scores[range(count), y]), dscores


def init_params(n_in, n_hidden, n_out, rng):
    net = {}
    widths = [n_in, n_hidden, n_out]
    for layer in [1, 2]:
        net[f'b{layer}'] = np.zeros(widths[layer])
        bound = np.sqrt(6 / (widths[layer - 1] + widths[layer]))
        net[f'W{layer}'] = rng.uniform(-bound, bound, (widths[layer - 1], widths[layer]))
    return net


def predict(params, X):
    S, _ = forward(params, X)
    return np.argmax(S, axis=1)


def forward(params, X):
    A = linear(X, params['W1'], params['b1'])
    Z = sigmoid(A)
    return linear(Z, params['W2'], params['b2']), Z


def sgd_step(params, grads, lr):
    for p in grads:
        params[p] -= grads[p] * lr
    return params


def backward(params, X, y):
    derivs = {}
    S, Z = forward(params, X)
    cost, flow = softmax_cross_entropy(S, y)
    # last layer first
    for layer, fed in [(2, Z), (1, X)]:
        flow, derivs[f'W{layer}'], derivs[f'b{layer}'] = linear_backward(
            flow, fed, params[f'W{layer}'])
        if layer == 2:
            flow = sigmoid_backward(flow, Z)
    return cost, derivs


def train(params, X, y, orders, lr, batch_size):
    record = []
    for perm in orders:
        labels = y[perm]
        inputs = X[perm]
        for first in range(0, len(labels), batch_size):
            part = slice(first, first + batch_size)
            derivs = backward(params, inputs[part], labels[part])[1]
            sgd_step(params, derivs, lr)
        cost, _ = backward(params, X, y)
        record.append(cost)
    return params, np.array(record)


def fit_digits(X, y, rng):
    # early stopping
    mix = rng.permutation(len(y))
    cut = len(y) // 10
    learn = mix[cut:]
    check = mix[:cut]
    waited = 0
    lowest = np.inf
    keep = None
    net = init_params(X.shape[1], WIDTH, 10, rng)
    for epoch in range(140):
        net, _ = train(net, X[learn], y[learn], rng.permutation(len(learn))[None, :], STEP, 30)
        cost = backward(net, X[check], y[check])[0]
        if cost < lowest:
            waited = 0
            lowest = cost
            keep = {p: arr.copy() for p, arr in net.items()}
        else:
            waited += 1
            if waited == PATIENCE:
                break
    return keep
