import numpy as np

DEBUG = False


def dbg(label, arr):
    if DEBUG:
        print(label, np.shape(arr), np.min(arr), np.max(arr))


def sigmoid(a):
    exp_neg = np.exp(-a)
    z = (1 + exp_neg) ** -1
    return z


def sigmoid_backward(grad_z, z):
    grad_a = grad_z * z * (1 - z)
    return grad_a


def linear(X, W, b):
    out = np.dot(X, W) + b
    dbg("linear", out)
    return out


def linear_backward(grad_out, X, W):
    grad_W = X.T.dot(grad_out)
    grad_X = grad_out.dot(W.T)
    grad_b = grad_out.sum(axis=0)
    assert grad_W.shape == W.shape
    assert grad_X.shape == X.shape
    return grad_X, grad_W, grad_b


def softmax(scores):
    c = np.max(scores, axis=1, keepdims=True)
    exp_scores = np.exp(scores - c)
    probabilities = exp_scores / np.sum(exp_scores, axis=1, keepdims=True)
    return probabilities


def softmax_cross_entropy(scores, y):
    num_samples = scores.shape[0]
    scores -= np.max(scores, axis=1, keepdims=True)
    log_sum = np.log(np.sum(np.exp(scores), axis=1))
    true_scores = scores[np.arange(num_samples), y]
    loss = -np.sum(true_scores - log_sum) / num_samples
    grad_scores = softmax(scores)
    grad_scores[np.arange(num_samples), y] -= 1
    grad_scores = grad_scores / num_samples
    dbg("grad_scores", grad_scores)
    return loss, grad_scores


def init_params(n_in, n_hidden, n_out, rng):
    fan_1 = n_in + n_hidden
    fan_2 = n_hidden + n_out
    r_1 = np.sqrt(6 / fan_1)
    r_2 = np.sqrt(6 / fan_2)
    return {"W1": rng.uniform(-r_1, r_1, size=(n_in, n_hidden)),
            "b1": np.zeros(n_hidden),
            "W2": rng.uniform(-r_2, r_2, size=(n_hidden, n_out)),
            "b2": np.zeros(n_out)}


def forward(params, X):
    layer_1 = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(layer_1)
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    return np.argmax(scores, axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, grad_W2, grad_b2 = linear_backward(grad_scores, hidden, params["W2"])
    grad_layer_1 = sigmoid_backward(grad_hidden, hidden)
    _, grad_W1, grad_b1 = linear_backward(grad_layer_1, X, params["W1"])
    grads = {"W1": grad_W1, "b1": grad_b1, "W2": grad_W2, "b2": grad_b2}
    for key in grads:
        dbg(key, grads[key])
    return loss, grads


def sgd_step(params, grads, lr):
    params["W1"] -= lr * grads["W1"]
    params["W2"] -= lr * grads["W2"]
    params["b1"] -= lr * grads["b1"]
    params["b2"] -= lr * grads["b2"]
    return params


def accuracy(params, X, y):
    return 100 * np.count_nonzero(predict(params, X) == y) / len(y)


def train(params, X, y, orders, lr, batch_size):
    num_epochs, num_samples = orders.shape
    losses = []
    for epoch in range(num_epochs):
        X_shuffled = X[orders[epoch]]
        y_shuffled = y[orders[epoch]]
        for start in range(0, num_samples, batch_size):
            end = min(start + batch_size, num_samples)
            batch_loss, grads = backward(params, X_shuffled[start:end], y_shuffled[start:end])
            params = sgd_step(params, grads, lr)
        full_loss, _ = backward(params, X_shuffled, y_shuffled)
        losses.append(full_loss)
        if DEBUG and epoch % 5 == 0:
            print("Epoch {}: loss {:.3f}, acc {:.1f}".format(epoch, full_loss, accuracy(params, X, y)))
    return params, losses


def fit_digits(X, y, rng):
    # three replicates, keep the lowest final loss
    replicates = []
    for rep in range(3):
        params = init_params(X.shape[1], 40, 10, rng)
        orders = np.vstack([rng.permutation(X.shape[0]) for _ in range(30)])
        replicates.append(train(params, X, y, orders, lr=1.0, batch_size=32))
    replicates.sort(key=lambda run: run[1][-1])
    return replicates[0][0]
