import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    grad_X = np.dot(grad_out, W.T)
    grad_W = np.dot(X.T, grad_out)
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    exp_scores = np.exp(scores - np.max(scores))
    return exp_scores / np.sum(exp_scores, axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    m = y.shape[0]
    probs = softmax(scores)
    correct_logprobs = -np.log(probs[range(m), y])
    loss = np.sum(correct_logprobs) / m
    dscores = probs.copy()
    dscores[range(m), y] -= 1
    dscores = dscores / m
    return loss, dscores


def init_params(n_in, n_hidden, n_out, rng):
    limit1 = np.sqrt(6 / (n_in + n_hidden))
    W1 = rng.uniform(-limit1, limit1, size=(n_in, n_hidden))
    b1 = np.zeros(n_hidden)

    limit2 = np.sqrt(6 / (n_hidden + n_out))
    W2 = rng.uniform(-limit2, limit2, size=(n_hidden, n_out))
    b2 = np.zeros(n_out)

    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward(params, X):
    W1, b1 = params["W1"], params["b1"]
    W2, b2 = params["W2"], params["b2"]
    hidden = sigmoid(np.dot(X, W1) + b1)
    scores = np.dot(hidden, W2) + b2
    return scores, hidden


def predict(params, X):
    scores, _ = forward(params, X)
    probs = softmax(scores)
    return np.argmax(probs, axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, dscores = softmax_cross_entropy(scores, y)

    grads = {}
    grads["W2"] = np.dot(hidden.T, dscores)
    grads["b2"] = np.sum(dscores, axis=0)

    dhidden = np.dot(dscores, params["W2"].T)
    dhidden = sigmoid_backward(dhidden, hidden)

    grads["W1"] = np.dot(X.T, dhidden)
    grads["b1"] = np.sum(dhidden, axis=0)
    return loss, grads


def sgd_step(params, grads, lr):
    for param in params:
        params[param] += -lr * grads[param]
    return params


def train(params, X, y, orders, lr, batch_size):
    num_train = X.shape[0]
    loss_history = []

    for epoch in range(orders.shape[0]):
        indices = orders[epoch]
        for start in range(0, num_train, batch_size):
            end = min(start + batch_size, num_train)
            X_batch = X[indices[start:end]]
            y_batch = y[indices[start:end]]

            loss, grads = backward(params, X_batch, y_batch)
            params = sgd_step(params, grads, lr)

        epoch_loss, _ = backward(params, X, y)
        loss_history.append(epoch_loss)

    return params, loss_history


def fit_digits(X, y, rng):
    num_train, input_size = X.shape
    num_classes = len(np.unique(y))
    hidden_size = 64
    num_epochs = 50

    params = init_params(input_size, hidden_size, num_classes, rng)
    orders = np.vstack([rng.permutation(num_train) for epoch in range(num_epochs)])
    params, loss_history = train(params, X, y, orders, lr=0.5, batch_size=32)
    print("final loss:", loss_history[-1])
    return params
