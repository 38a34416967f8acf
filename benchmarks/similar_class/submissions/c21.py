import numpy as np
from time import time


# ===== layers =====

def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    bias_grad = grad_out.sum(axis=0)
    weight_grad = X.T @ grad_out
    input_grad = grad_out @ W.T
    return input_grad, weight_grad, bias_grad


def sigmoid(a):
    bounded = np.clip(a, -600, 600)   # avoids the warning
    return 1 / (1 + np.exp(-bounded))


def sigmoid_backward(grad_z, z):
    deriv = z * (1 - z)
    return grad_z * deriv


def softmax(scores):
    row_max = np.max(scores, axis=1).reshape(-1, 1)
    powers = np.exp(scores - row_max)
    return powers / powers.sum(axis=1).reshape(-1, 1)


def softmax_cross_entropy(scores, y):
    count = len(scores)
    truth = np.zeros_like(scores)
    truth[range(count), y] = 1
    moved = scores - np.max(scores, axis=1).reshape(-1, 1)
    row_losses = np.log(np.exp(moved).sum(axis=1)) - moved[range(count), y]
    gradient = (softmax(scores) - truth) / count
    return row_losses.sum() / count, gradient


# ===== the network =====

def init_params(n_in, n_hidden, n_out, rng):
    layers = [('1', n_in, n_hidden), ('2', n_hidden, n_out)]
    model = {}
    for number, fan_in, fan_out in layers:
        model['b' + number] = np.zeros(fan_out)
        r = np.sqrt(6 / (fan_in + fan_out))
        model['W' + number] = rng.uniform(-r, r, size=(fan_in, fan_out))
    return model


def forward(params, X):
    Z = sigmoid(linear(X, params['W1'], params['b1']))
    S = linear(Z, params['W2'], params['b2'])
    return S, Z


def backward(params, X, y):
    S, Z = forward(params, X)
    L, gS = softmax_cross_entropy(S, y)
    gZ, gW2, gb2 = linear_backward(gS, Z, params['W2'])
    gW1, gb1 = linear_backward(sigmoid_backward(gZ, Z), X, params['W1'])[1:]
    return L, {'W1': gW1, 'b1': gb1, 'W2': gW2, 'b2': gb2}


def predict(params, X):
    S, _ = forward(params, X)
    return S.argmax(axis=1)


def fraction_right(model, images, labels):
    return np.mean(predict(model, images) == labels)


# ===== learning =====

def sgd_step(params, grads, lr):
    for p in ['W1', 'W2', 'b1', 'b2']:
        params[p] = params[p] - lr * grads[p]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    steps = int(np.ceil(len(X) / batch_size))
    for ordering in orders:
        for s in range(steps):
            chosen = ordering[s * batch_size:(s + 1) * batch_size]
            params = sgd_step(params, backward(params, X[chosen], y[chosen])[1], lr)
        S, _ = forward(params, X)
        L, _ = softmax_cross_entropy(S, y)
        losses.append(L)
    return params, losses


def fit_digits(X, y, rng):
    n_test = len(X) // 5
    shuffled = rng.permutation(len(X))
    test_ids = shuffled[:n_test]
    train_ids = shuffled[n_test:]
    stop_at = time() + 6

    winner = None
    winner_rate = None
    top_score = -1
    # try a few settings
    for units in [30, 60]:
        for rate in [0.4, 0.9, 1.4]:
            if winner is not None and time() > stop_at:
                break
            perms = np.stack([rng.permutation(len(train_ids)) for _ in range(22)])
            model = init_params(64, units, 10, rng)
            model, _ = train(model, X[train_ids], y[train_ids], perms, rate, 40)
            score = fraction_right(model, X[test_ids], y[test_ids])
            if top_score < score:
                winner = model
                winner_rate = rate
                top_score = score

    # finish on the whole set
    perms = np.stack([rng.permutation(len(X)) for _ in range(25)])
    return train(winner, X, y, perms, 0.5 * winner_rate, 50)[0]
