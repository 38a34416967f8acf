"""My network. Plain Python wherever possible, so I can follow it."""
import math
import numpy as np


def init_params(n_in, n_hidden, n_out, rng):
    model = {}
    model['b1'] = np.zeros(n_hidden)
    model['b2'] = np.zeros(n_out)

    model['W1'] = np.zeros((n_in, n_hidden))
    edge = math.sqrt(6 / (n_in + n_hidden))
    for p in range(n_in):
        for q in range(n_hidden):
            model['W1'][p, q] = rng.uniform(-edge, edge)

    model['W2'] = np.zeros((n_hidden, n_out))
    edge = math.sqrt(6 / (n_hidden + n_out))
    for p in range(n_hidden):
        for q in range(n_out):
            model['W2'][p, q] = rng.uniform(-edge, edge)
    return model


def linear(X, W, b):
    sums = np.dot(X, W)
    for p in range(len(sums)):
        sums[p] += b
    return sums


def sigmoid(a):
    a = np.array(a)
    values = []
    for entry in a.flatten():
        if entry >= -700:
            values.append(1 / (1 + math.exp(-entry)))
        else:
            values.append(0.0)  # would overflow
    return np.array(values).reshape(a.shape)


def softmax(scores):
    table = []
    for line in scores:
        peak = max(line)
        powers = [math.exp(v - peak) for v in line]
        norm = sum(powers)
        table.append([v / norm for v in powers])
    return np.array(table)


def forward(params, X):
    sums = linear(X, params['W1'], params['b1'])
    hidden = sigmoid(sums)
    scores = linear(hidden, params['W2'], params['b2'])
    return scores, hidden


def predict(params, X):
    labels = []
    scores, hidden = forward(params, X)
    for line in scores:
        labels.append(list(line).index(max(line)))
    return np.array(labels)


def softmax_cross_entropy(scores, y):
    running = 0
    probs = softmax(scores)
    for p in range(len(y)):
        probs[p][y[p]] -= 1
        norm = 0
        peak = max(scores[p])
        for v in scores[p]:
            norm += math.exp(v - peak)
        running -= scores[p][y[p]] - peak - math.log(norm)
    return running / len(y), probs / len(y)


def sigmoid_backward(grad_z, z):
    steepness = z * (1 - z)
    return steepness * grad_z


def linear_backward(grad_out, X, W):
    for_b = np.zeros(len(W[0]))
    for line in grad_out:
        for_b += line
    for_W = np.dot(np.transpose(X), grad_out)
    for_X = np.dot(grad_out, np.transpose(W))
    return for_X, for_W, for_b


def backward(params, X, y):
    result = {}
    scores, hidden = forward(params, X)
    at_loss = softmax_cross_entropy(scores, y)
    at_output = linear_backward(at_loss[1], hidden, params['W2'])
    result['W2'] = at_output[1]
    result['b2'] = at_output[2]
    at_sigmoid = sigmoid_backward(at_output[0], hidden)
    at_input = linear_backward(at_sigmoid, X, params['W1'])
    result['W1'] = at_input[1]
    result['b1'] = at_input[2]
    return at_loss[0], result


def sgd_step(params, grads, lr):
    for key in ('W1', 'W2', 'b1', 'b2'):
        params[key] = params[key] - lr * grads[key]
    return params


def train(params, X, y, orders, lr, batch_size):
    history = []
    for epoch in range(len(orders)):
        seen = 0
        images = []
        labels = []
        for pick in orders[epoch]:
            seen += 1
            labels.append(y[pick])
            images.append(X[pick])
            if seen == len(X) or len(images) == batch_size:
                cost, slope = backward(params, np.array(images), np.array(labels))
                params = sgd_step(params, slope, lr)
                labels = []
                images = []
        cost, slope = backward(params, X, y)
        history.append(cost)
    return params, history


def fit_digits(X, y, rng):
    model = init_params(64, 32, 10, rng)
    shuffles = []
    for _ in range(22):
        shuffles.append(rng.permutation(len(y)))
    outcome = train(model, X, y, shuffles, 0.9, 20)
    return outcome[0]
