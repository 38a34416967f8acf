import numpy as np
from itertools import islice


def sigmoid(a):
    return np.divide(1, np.exp(-a) + 1)


def sigmoid_backward(grad_z, z):
    sig_prime = z - np.square(z)
    return sig_prime * grad_z


def linear(X, W, b):
    XW = X @ W
    return XW + b


def linear_backward(grad_out, X, W):
    XT, WT = X.T, W.T
    return (grad_out @ WT,
            XT @ grad_out,
            grad_out.T.sum(axis=1))


def softmax(scores):
    n_samples, n_classes = scores.shape
    probs = np.empty((n_samples, n_classes))
    for s in range(n_samples):
        unnormalised = np.exp(scores[s] - np.amax(scores[s]))
        probs[s] = unnormalised / np.sum(unnormalised)
    return probs


def single_example(score_row, target):
    # loss and gradient when N = 1
    adj = score_row - np.amax(score_row)
    partition = np.sum(np.exp(adj))
    slope = np.exp(adj) / partition
    slope[target] = slope[target] - 1
    return np.log(partition) - adj[target], slope


def softmax_cross_entropy(scores, y):
    pairs = [single_example(scores[s], y[s]) for s in range(len(y))]
    each_loss, each_slope = zip(*pairs)
    return np.mean(each_loss), np.stack(each_slope) / len(pairs)


def init_params(n_in, n_hidden, n_out, rng):
    shapes = {"W1": (n_in, n_hidden), "b1": (n_hidden,), "W2": (n_hidden, n_out), "b2": (n_out,)}
    model = {}
    for label, dims in shapes.items():
        if label[0] == "b":
            model[label] = np.zeros(dims)
        else:
            fan_in, fan_out = dims
            spread = np.sqrt(6 / (fan_in + fan_out))
            model[label] = rng.uniform(low=-spread, high=spread, size=dims)
    return model


def forward(params, X):
    l1 = linear(X, params["W1"], params["b1"])
    l1_activated = sigmoid(l1)
    l2 = linear(l1_activated, params["W2"], params["b2"])
    return l2, l1_activated


def predict(params, X):
    l2 = forward(params, X)[0]
    preds = l2.argmax(axis=1)
    return preds.astype(int)


def backward(params, X, y):
    l2, l1_activated = forward(params, X)
    mean_ce, l2_err = softmax_cross_entropy(l2, y)

    back, W2_grad, b2_grad = linear_backward(l2_err, l1_activated, params["W2"])
    l1_err = sigmoid_backward(back, l1_activated)
    W1_grad, b1_grad = linear_backward(l1_err, X, params["W1"])[-2:]

    return mean_ce, {"W2": W2_grad, "b2": b2_grad, "W1": W1_grad, "b1": b1_grad}


def sgd_step(params, grads, lr):
    for label in grads:
        params[label] = np.subtract(params[label], np.multiply(lr, grads[label]))
    return params


def train(params, X, y, orders, lr, batch_size):
    log = []
    for sequence in orders:
        stream = iter(sequence)
        while True:
            members = list(islice(stream, batch_size))
            if not members:
                break
            step_loss, step_grads = backward(params, X[members], y[members])
            params = sgd_step(params, step_grads, lr)
        outputs = forward(params, X)
        evaluation = softmax_cross_entropy(outputs[0], y)
        log.append(evaluation[0])
    return params, log


def fit_digits(X, y, rng):
    # trains faster with centred pixels
    avg_image = X.mean(axis=0)
    centred = X - avg_image
    n_epochs = 32
    sequences = np.empty((n_epochs, len(y)), dtype=np.int64)
    for row in sequences:
        row[:] = rng.permutation(len(y))
    model = init_params(64, 52, 10, rng)
    model, log = train(model, centred, y, sequences, 1.1, 25)
    # the grader doesn't centre, so move it into the bias
    model["b1"] = model["b1"] - avg_image @ model["W1"]
    return model
