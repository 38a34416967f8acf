import numpy as np

def sigmoid(a):
    return 1 / (1 + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)

def linear(X, W, b):
    return X @ W + b

def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = grad_out.sum(axis=0)
    return grad_X, grad_W, grad_b

def softmax(scores):
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

def softmax_cross_entropy(scores, y):
    N = scores.shape[0]
    shifted = scores - scores.max(axis=1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    loss = -log_p[np.arange(N), y].mean()
    grad = np.exp(log_p)
    grad[np.arange(N), y] -= 1
    return loss, grad / N

def init_params(n_in, n_hidden, n_out, rng):
    r1 = np.sqrt(6 / (n_in + n_hidden))
    r2 = np.sqrt(6 / (n_hidden + n_out))
    return {
        "W1": rng.uniform(-r1, r1, (n_in, n_hidden)),
        "b1": np.zeros(n_hidden),
        "W2": rng.uniform(-r2, r2, (n_hidden, n_out)),
        "b2": np.zeros(n_out),
    }

def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden

def predict(params, X):
    scores, _ = forward(params, X)
    return scores.argmax(axis=1)

def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_a = sigmoid_backward(grad_hidden, hidden)
    _, grad_W1, grad_b1 = linear_backward(grad_a, X, params["W1"])
    return loss, {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}

def sgd_step(params, grads, lr):
    for key in params:
        params[key] -= lr * grads[key]
    return params

def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        for start in range(0, len(order), batch_size):
            idx = order[start:start + batch_size]
            _, grads = backward(params, X[idx], y[idx])
            params = sgd_step(params, grads, lr)
        scores, _ = forward(params, X)
        loss, _ = softmax_cross_entropy(scores, y)
        losses.append(loss)
    return params, losses

def fit_digits(X, y, rng):
    params = init_params(64, 48, 10, rng)
    orders = np.array([rng.permutation(len(X)) for _ in range(40)])
    params, _ = train(params, X, y, orders, 0.8, 25)
    return params
