import numpy as np

WIDTH = 90
N_EPOCHS = 55
DECAY = 2e-4
BETA = 0.88
ALPHA = 0.18


def sigmoid(a):
    return 1.0 / (1.0 + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z

def linear(X, W, b):
    return X @ W + b

def linear_backward(grad_out, X, W):
    return grad_out @ W.T, X.T @ grad_out, np.sum(grad_out, axis=0)

def softmax(scores):
    # numerically stable version
    p = np.exp(scores - np.max(scores, axis=1, keepdims=True))
    p /= np.sum(p, axis=1, keepdims=True)
    return p

def softmax_cross_entropy(scores, y):
    m = scores.shape[0]
    # gradient first
    delta = softmax(scores).copy()
    delta[range(m), y] -= 1
    delta /= m
    # now the loss
    c = np.max(scores, axis=1, keepdims=True)
    lp = (scores - c) - np.log(np.sum(np.exp(scores - c), axis=1, keepdims=True))
    cost = -np.sum(lp[range(m), y])
    cost /= m
    return cost, delta

def init_params(n_in, n_hidden, n_out, rng):
    theta = {}
    theta["b1"] = np.zeros(n_hidden, dtype=np.float64)
    theta["b2"] = np.zeros(n_out, dtype=np.float64)
    ra = np.sqrt(6.0 / (n_in + n_hidden))
    theta["W1"] = rng.uniform(low=-ra, high=ra, size=(n_in, n_hidden))
    rb = np.sqrt(6.0 / (n_hidden + n_out))
    theta["W2"] = rng.uniform(low=-rb, high=rb, size=(n_hidden, n_out))
    return theta

def forward(params, X):
    h = sigmoid(linear(X, params["W1"], params["b1"]))
    o = linear(h, params["W2"], params["b2"])
    return o, h

def predict(params, X):
    o, _ = forward(params, X)
    return np.argmax(o, axis=1)

def backward(params, X, y):
    result = {}
    o, h = forward(params, X)
    cost, delta = softmax_cross_entropy(o, y)
    back, gw2, gb2 = linear_backward(delta, h, params["W2"])
    result["W2"], result["b2"] = gw2, gb2
    back = sigmoid_backward(back, h)
    _, gw1, gb1 = linear_backward(back, X, params["W1"])
    result["W1"], result["b1"] = gw1, gb1
    return cost, result

def sgd_step(params, grads, lr):
    for key, old in params.items():
        params[key] = old - lr * grads[key]
    return params

def train(params, X, y, orders, lr, batch_size):
    costs = []
    passes, m = orders.shape
    for t in range(passes):
        for k in range(0, m, batch_size):
            sel = orders[t, k:k + batch_size]
            _, g = backward(params, X[sel], y[sel])
            params = sgd_step(params, g, lr)
        o = forward(params, X)[0]
        cost = softmax_cross_entropy(o, y)[0]
        costs.append(cost)
    return params, np.asarray(costs)

def fit_digits(X, y, rng):
    # SGD with momentum and weight decay
    theta = init_params(X.shape[1], WIDTH, 10, rng)
    vel = {key: np.zeros_like(val) for key, val in theta.items()}
    for t in range(N_EPOCHS):
        shuffled = rng.permutation(X.shape[0])
        for sel in np.array_split(shuffled, 36):
            _, g = backward(theta, X[sel], y[sel])
            g["W2"] += DECAY * theta["W2"]
            g["W1"] += DECAY * theta["W1"]
            for key in theta:
                vel[key] = BETA * vel[key] - ALPHA * g[key]
                theta[key] += vel[key]
    return theta
