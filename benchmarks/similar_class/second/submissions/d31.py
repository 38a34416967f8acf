import numpy as np

# Activation

def sigmoid(a):
    a = np.asarray(a, dtype=float)
    nonneg = a >= 0
    res = np.empty_like(a)
    small = np.exp(a[~nonneg])
    res[~nonneg] = small / (small + 1)
    res[nonneg] = 1 / (1 + np.exp(-a[nonneg]))
    return res

def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)

# Layers

def linear(X, W, b):
    return X @ W + b

def linear_backward(grad_out, X, W):
    dX = grad_out @ W.T
    dW = X.T @ grad_out
    return dX, dW, np.sum(grad_out, axis=0)

def init_params(n_in, n_hidden, n_out, rng):
    net = {}
    dims = [n_in, n_hidden, n_out]
    for layer in (1, 2):
        net[f"b{layer}"] = np.zeros(dims[layer])
        lim = np.sqrt(6 / (dims[layer - 1] + dims[layer]))
        net[f"W{layer}"] = rng.uniform(-lim, lim, size=(dims[layer - 1], dims[layer]))
    return net

# Loss

def softmax(scores):
    hi = np.max(scores, axis=1)
    raw = np.exp(scores - hi[:, None])
    denom = np.sum(raw, axis=1)
    return raw / denom[:, None]

def softmax_cross_entropy(scores, y):
    ids = np.arange(y.size)
    target = np.zeros_like(scores)
    target[ids, y] = 1.0
    hi = np.max(scores, axis=1)
    log_norm = hi + np.log(np.sum(np.exp(scores - hi[:, None]), axis=1))
    cost = np.mean(log_norm - scores[ids, y])
    return cost, (softmax(scores) - target) / y.size

# Network

def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)

def hit_rate(net, data, labels):
    return np.mean(labels == predict(net, data))

def forward(params, X):
    h = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(h, params["W2"], params["b2"]), h

def backward(params, X, y):
    s, h = forward(params, X)
    cost, ds = softmax_cross_entropy(s, y)
    dh, *second = linear_backward(ds, h, params["W2"])
    da = sigmoid_backward(dh, h)
    _, *first = linear_backward(da, X, params["W1"])
    return cost, dict(zip(["W1", "b1", "W2", "b2"], first + second))

# Training

def sgd_step(params, grads, lr):
    return {k: params[k] - lr * grads[k] for k in params}

def train(params, X, y, orders, lr, batch_size):
    costs = []
    for perm in orders:
        queue = perm
        while len(queue) > 0:
            now, queue = queue[:batch_size], queue[batch_size:]
            g = backward(params, X[now], y[now])[1]
            params = sgd_step(params, g, lr)
        s = forward(params, X)[0]
        costs.append(softmax_cross_entropy(s, y)[0])
    return params, costs

def fit_digits(X, y, rng):
    net = init_params(64, 55, 10, rng)
    waited = 0
    keep, keep_score = net, 0.0
    cut = len(y) // 10
    mixed = rng.permutation(len(y))
    dev, fit = mixed[:cut], mixed[cut:]
    for _ in range(100):   # early stopping
        perm = rng.permutation(len(fit)).reshape(1, -1)
        net, _ = train(net, X[fit], y[fit], perm, 1.0, 30)
        score = hit_rate(net, X[dev], y[dev])
        if score >= keep_score:
            keep, keep_score, waited = net, score, 0
        else:
            waited = waited + 1
            if waited == 20:
                break
    return keep
