import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def linear(X, W, b):
    return X @ W + b


def softmax(scores):
    largest = np.max(scores, axis=1).reshape(-1, 1)
    upper = np.exp(scores - largest)
    lower = np.sum(upper, axis=1).reshape(-1, 1)
    return upper / lower


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1 - z))


def linear_backward(grad_out, X, W):
    bias_part = np.sum(grad_out, axis=0)
    weight_part = X.T @ grad_out
    input_part = grad_out @ W.T
    return input_part, weight_part, bias_part


def softmax_cross_entropy(scores, y):
    samples, classes = scores.shape
    truth = np.zeros((samples, classes))
    for i in range(samples):
        truth[i, y[i]] = 1
    prob = softmax(scores)
    slope = (prob - truth) / samples
    cost = -np.sum(truth * np.log(prob + 1e-15)) / samples  # avoid log(0)
    return cost, slope


def init_params(n_in, n_hidden, n_out, rng):
    bias_a = np.zeros(n_hidden)
    bias_b = np.zeros(n_out)
    span_a = (6 / (n_in + n_hidden)) ** 0.5
    weight_a = rng.uniform(-span_a, span_a, size=(n_in, n_hidden))
    span_b = (6 / (n_hidden + n_out)) ** 0.5
    weight_b = rng.uniform(-span_b, span_b, size=(n_hidden, n_out))
    return {'W1': weight_a, 'b1': bias_a, 'W2': weight_b, 'b2': bias_b}


def forward(params, X):
    weight_a = params['W1']
    weight_b = params['W2']
    bias_a = params['b1']
    bias_b = params['b2']
    summed = linear(X, weight_a, bias_a)
    squashed = sigmoid(summed)
    final = linear(squashed, weight_b, bias_b)
    return final, squashed


def backward(params, X, y):
    final, squashed = forward(params, X)
    cost, d_final = softmax_cross_entropy(final, y)
    weight_b = params['W2']
    d_squashed, d_wb, d_bb = linear_backward(d_final, squashed, weight_b)
    d_summed = sigmoid_backward(d_squashed, squashed)
    weight_a = params['W1']
    _, d_wa, d_ba = linear_backward(d_summed, X, weight_a)
    return cost, {'W1': d_wa, 'b1': d_ba, 'W2': d_wb, 'b2': d_bb}


def predict(params, X):
    final, _ = forward(params, X)
    return np.argmax(final, axis=1)


def sgd_step(params, grads, lr):
    for name in params:
        params[name] = params[name] - grads[name] * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    rounds, samples = orders.shape
    pieces = int(np.ceil(samples / batch_size))
    costs = np.zeros(rounds)
    for r in range(rounds):
        # reorder first, then walk through in pieces
        labels = y[orders[r]]
        data = X[orders[r]]
        for j in range(pieces):
            some_labels = labels[j * batch_size:(j + 1) * batch_size]
            some_data = data[j * batch_size:(j + 1) * batch_size]
            _, slopes = backward(params, some_data, some_labels)
            params = sgd_step(params, slopes, lr)
        final, _ = forward(params, X)
        costs[r] = softmax_cross_entropy(final, y)[0]
    return params, costs


def fit_digits(X, y, rng):
    width = 44
    per_batch = 20
    step = 0.6
    rounds = 32
    samples = len(X)
    model = init_params(64, width, 10, rng)
    plan = np.zeros((rounds, samples), dtype=int)
    for r in range(rounds):
        plan[r] = rng.permutation(samples)
    model, _ = train(model, X, y, plan, step, per_batch)
    return model
