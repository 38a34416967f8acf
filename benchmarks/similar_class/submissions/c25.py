import numpy as np


# Question 1
def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def sigmoid(a):
    exp_neg = np.exp(-a)
    return 1 / (1 + exp_neg)


# Question 2
def linear_backward(grad_out, X, W):
    grad_bias = np.sum(grad_out, axis=0)
    grad_inputs = np.dot(grad_out, W.T)
    grad_weights = np.dot(X.T, grad_out)
    return grad_inputs, grad_weights, grad_bias


def linear(X, W, b):
    weighted = np.dot(X, W)
    return weighted + b


# Question 3
def softmax_cross_entropy(scores, y):
    examples = np.arange(len(y))

    gradient = softmax(scores)
    gradient[examples, y] -= 1
    gradient = gradient / len(y)

    lowered = scores.T - scores.max(axis=1)
    log_totals = np.log(np.exp(lowered).sum(axis=0))
    mean_loss = np.mean(log_totals - lowered[y, examples])
    return mean_loss, gradient


def softmax(scores):
    lowered = scores.T - scores.max(axis=1)
    powers = np.exp(lowered)
    normalized = powers / powers.sum(axis=0)
    return normalized.T


# Question 4
def init_params(n_in, n_hidden, n_out, rng):
    bound_a = (6 / (n_in + n_hidden)) ** 0.5
    bound_b = (6 / (n_hidden + n_out)) ** 0.5
    return {
        "b1": np.zeros(n_hidden),
        "b2": np.zeros(n_out),
        "W1": rng.uniform(-bound_a, bound_a, (n_in, n_hidden)),
        "W2": rng.uniform(-bound_b, bound_b, (n_hidden, n_out)),
    }


def predict(params, X):
    outputs = forward(params, X)[0]
    return outputs.argmax(axis=1)


def forward(params, X):
    middle = sigmoid(linear(X, params["W1"], params["b1"]))
    outputs = linear(middle, params["W2"], params["b2"])
    return outputs, middle


# Question 5
def backward(params, X, y):
    outputs, middle = forward(params, X)
    mean_loss, grad_outputs = softmax_cross_entropy(outputs, y)
    gradients = {}
    grad_middle, gradients["W2"], gradients["b2"] = linear_backward(grad_outputs, middle, params["W2"])
    grad_sums = sigmoid_backward(grad_middle, middle)
    _, gradients["W1"], gradients["b1"] = linear_backward(grad_sums, X, params["W1"])
    return mean_loss, gradients


# Question 6
def train(params, X, y, orders, lr, batch_size):
    all_losses = []
    for sequence in orders:
        # arrange the indices as a table with one batch per row
        how_many = max(1, len(sequence) // batch_size)
        table = sequence[: how_many * batch_size].reshape(how_many, -1)
        for batch in table:
            _, gradients = backward(params, X[batch], y[batch])
            sgd_step(params, gradients, lr)
        mean_loss, _ = backward(params, X, y)
        all_losses.append(mean_loss)
    return params, all_losses


def sgd_step(params, grads, lr):
    for which in grads:
        params[which] -= grads[which] * lr
    return params


# Question 7
def fit_digits(X, y, rng):
    network = init_params(64, 40, 10, rng)
    for round_number in range(55):
        step_size = 1.8 * 0.97 ** round_number
        sequence = rng.permutation(len(X))
        train(network, X, y, sequence[np.newaxis], step_size, 30)
    return network
