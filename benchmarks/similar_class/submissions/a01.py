import numpy as np


def sigmoid(a):
    bottom = 1 + np.exp(-a)
    answer = 1 / bottom
    return answer


def sigmoid_backward(grad_z, z):
    slope = z * (1 - z)
    answer = grad_z * slope
    return answer


def linear(X, W, b):
    out = np.dot(X, W)
    for i in range(len(out)):
        out[i] = out[i] + b
    return out


def linear_backward(grad_out, X, W):
    grad_X = np.dot(grad_out, np.transpose(W))
    grad_W = np.dot(np.transpose(X), grad_out)
    grad_b = np.zeros(len(grad_out[0]))
    for row in grad_out:
        grad_b = grad_b + row
    return grad_X, grad_W, grad_b


def softmax(scores):
    result = []
    for row in scores:
        biggest = max(row)
        top = np.exp(row - biggest)
        bottom = sum(top)
        result.append(top / bottom)
    return np.array(result)


def softmax_cross_entropy(scores, y):
    N = len(y)
    grad = softmax(scores)
    total = 0
    for i in range(N):
        row = scores[i]
        biggest = max(row)
        label = y[i]
        logp = (row[label] - biggest) - np.log(sum(np.exp(row - biggest)))
        total = total - logp
        grad[i][label] = grad[i][label] - 1
    return total / N, grad / N


def init_params(n_in, n_hidden, n_out, rng):
    r1 = np.sqrt(6 / (n_in + n_hidden))
    r2 = np.sqrt(6 / (n_hidden + n_out))
    params = {}
    params["W1"] = rng.uniform(-r1, r1, (n_in, n_hidden))
    params["b1"] = np.zeros(n_hidden)
    params["W2"] = rng.uniform(-r2, r2, (n_hidden, n_out))
    params["b2"] = np.zeros(n_out)
    return params


def forward(params, X):
    A = linear(X, params["W1"], params["b1"])
    Z = sigmoid(A)
    S = linear(Z, params["W2"], params["b2"])
    return S, Z


def predict(params, X):
    S, Z = forward(params, X)
    labels = []
    for row in S:
        labels.append(np.argmax(row))
    return np.array(labels)


def backward(params, X, y):
    S, Z = forward(params, X)
    loss, grad_S = softmax_cross_entropy(S, y)
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_S, Z, params["W2"])
    grad_A = sigmoid_backward(grad_Z, Z)
    grad_X, grad_W1, grad_b1 = linear_backward(grad_A, X, params["W1"])
    grads = {}
    grads["W1"] = grad_W1
    grads["b1"] = grad_b1
    grads["W2"] = grad_W2
    grads["b2"] = grad_b2
    return loss, grads


def sgd_step(params, grads, lr):
    for key in params:
        params[key] = params[key] - lr * grads[key]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        start = 0
        while start < len(order):
            end = start + batch_size
            if end > len(order):
                end = len(order)  # last batch is short
            rows = order[start:end]
            loss, grads = backward(params, X[rows], y[rows])
            params = sgd_step(params, grads, lr)
            start = end
        loss, grads = backward(params, X, y)
        losses.append(loss)
    return params, losses


def fit_digits(X, y, rng):
    params = init_params(64, 36, 10, rng)
    orders = []
    for i in range(25):
        orders.append(rng.permutation(len(X)))
    orders = np.array(orders)
    params, losses = train(params, X, y, orders, 1.0, 25)
    # print(losses)
    return params
