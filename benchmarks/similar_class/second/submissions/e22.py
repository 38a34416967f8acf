import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-np.array(a)))


def sigmoid_backward(grad_z, z):
    s = sigmoid(z)
    return grad_z * s * (1 - s)


def linear(X, W, b):
    return (X @ W) + b


def linear_backward(grad_out, X, W):
    return (grad_out @ W.T), (X.T @ grad_out), grad_out.sum(axis=0)


def softmax(scores):
    maxes = scores.max(axis=1, keepdims=True)
    exps = np.exp(scores - maxes)
    sums = exps.sum(axis=1, keepdims=True)
    return exps / sums


def softmax_cross_entropy(scores, y):
    def loss_for(row, label):
        highest = row.max()
        return np.log(np.exp(row - highest).sum()) - (row[label] - highest)

    count = len(scores)
    expected = [[1 if i == label else 0 for i in range(len(scores[0]))] for label in y]
    total = sum(map(loss_for, scores, y))
    return total / count, (softmax(scores) - np.array(expected)) / count


def init_params(n_in, n_hidden, n_out, rng):
    def make_layer(layer_id, rows, cols):
        max_value = (6 / (rows + cols)) ** 0.5
        return {
            f"W{layer_id}": rng.uniform(-max_value, max_value, (rows, cols)),
            f"b{layer_id}": np.zeros(cols),
        }

    return {**make_layer(1, n_in, n_hidden), **make_layer(2, n_hidden, n_out)}


def forward(params, X):
    W1, b1, W2, b2 = (params[key] for key in ["W1", "b1", "W2", "b2"])
    hidden = sigmoid(linear(X, W1, b1))
    return linear(hidden, W2, b2), hidden


def predict(params, X):
    scores, _hidden = forward(params, X)
    return np.array([row.argmax() for row in scores])


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    grad_hidden, W2, b2 = linear_backward(grad_scores, hidden, params["W2"])

    # TODO: recomputing this is wasteful, but the gradient check fails without it
    raw = linear(X, params["W1"], params["b1"])
    _grad_input, W1, b1 = linear_backward(sigmoid_backward(grad_hidden, raw), X, params["W1"])

    return loss, {
        "W1": W1,
        "b1": b1,
        "W2": W2,
        "b2": b2,
    }


def sgd_step(params, grads, lr):
    params.update({key: value - grads[key] * lr for key, value in params.items()})
    return params


def paginate(items, page_size):
    pages = []
    for item in items:
        if not pages or len(pages[-1]) == page_size:
            pages.append([])
        pages[-1].append(item)
    return pages


def train(params, X, y, orders, lr, batch_size):
    state = {**params}
    results = []

    for order in orders:
        for page in paginate(order, batch_size):
            _loss, grads = backward(state, X[page], y[page])
            state = sgd_step(state, grads, lr)

        loss, _grads = backward(state, X, y)
        results.append(loss)

    return state, results


def fit_digits(X, y, rng):
    options = {"lr": 0.8, "batch_size": 24}
    orders = [rng.permutation(len(y)) for _ in range(40)]
    model, _results = train(init_params(64, 48, 10, rng), X, y, orders, **options)
    return model
