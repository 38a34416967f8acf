# neural net homework
import numpy as np
import math


def sigmoid(a):
    def one_number(x):
        if x >= 0:
            return 1 / (1 + math.exp(-x))
        else:
            return math.exp(x) / (math.exp(x) + 1)
    f = np.vectorize(one_number)
    return f(a)


def sigmoid_backward(grad_z, z):
    ones = np.ones(np.shape(z))
    return grad_z * z * (ones - z)


def linear(X, W, b):
    rows = []
    for example in X:
        rows.append(np.matmul(example, W) + b)
    return np.array(rows)


def linear_backward(grad_out, X, W):
    gradient_X = np.matmul(grad_out, W.T)
    gradient_W = np.matmul(X.T, grad_out)
    gradient_b = np.array([sum(column) for column in grad_out.T])
    return gradient_X, gradient_W, gradient_b


def log_probs_of_row(row):
    moved = row - max(row)
    return moved - math.log(sum(np.exp(moved)))


def softmax(scores):
    rows = []
    for row in scores:
        rows.append(np.exp(log_probs_of_row(row)))
    return np.array(rows)


def softmax_cross_entropy(scores, y):
    surprise = []
    gradient = []
    for row, answer in zip(scores, y):
        lp = log_probs_of_row(row)
        surprise.append(-lp[answer])
        g = np.exp(lp)
        g[answer] = g[answer] - 1
        gradient.append(g)
    how_many = len(surprise)
    return sum(surprise) / how_many, np.array(gradient) / how_many


def make_weights(fan_in, fan_out, rng):
    r = math.sqrt(6 / (fan_in + fan_out))
    rows = []
    for i in range(fan_in):
        rows.append(rng.uniform(-r, r, fan_out))
    return np.array(rows)


def init_params(n_in, n_hidden, n_out, rng):
    weights1 = make_weights(n_in, n_hidden, rng)
    weights2 = make_weights(n_hidden, n_out, rng)
    bias1 = np.zeros(n_hidden)
    bias2 = np.zeros(n_out)
    return {"W1": weights1, "b1": bias1, "W2": weights2, "b2": bias2}


def forward(params, X):
    neuron_input = linear(X, params["W1"], params["b1"])
    firing = sigmoid(neuron_input)
    return linear(firing, params["W2"], params["b2"]), firing


def predict(params, X):
    output = forward(params, X)
    scores = output[0]
    return np.argmax(scores, axis=1)


def backward(params, X, y):
    output = forward(params, X)
    scores = output[0]
    firing = output[1]
    loss, error_out = softmax_cross_entropy(scores, y)
    error_firing, change_W2, change_b2 = linear_backward(error_out, firing, params["W2"])
    error_input = sigmoid_backward(error_firing, firing)
    error_X, change_W1, change_b1 = linear_backward(error_input, X, params["W1"])
    names = ["W1", "b1", "W2", "b2"]
    changes = [change_W1, change_b1, change_W2, change_b2]
    grads = {}
    for i in range(4):
        grads[names[i]] = changes[i]
    return loss, grads


def sgd_step(params, grads, lr):
    for name in grads:
        old = params[name]
        params[name] = old - lr * grads[name]
    return params


def learn_from(params, X, y, trial, lr):
    pictures = np.array([X[i] for i in trial])
    answers = np.array([y[i] for i in trial])
    loss, grads = backward(params, pictures, answers)
    return sgd_step(params, grads, lr)


def train(params, X, y, orders, lr, batch_size):
    learning_curve = []
    for order in orders:
        trial = []
        for i in order:
            trial.append(i)
            if len(trial) == batch_size:
                params = learn_from(params, X, y, trial, lr)
                trial = []
        if len(trial) > 0:   # the short one
            params = learn_from(params, X, y, trial, lr)
        output = forward(params, X)
        loss, gradient = softmax_cross_entropy(output[0], y)
        learning_curve.append(loss)
    return params, learning_curve


def fit_digits(X, y, rng):
    brain = init_params(len(X[0]), 28, 10, rng)
    fast = [rng.permutation(len(X)) for i in range(15)]
    brain, curve1 = train(brain, X, y, fast, 1.8, 24)
    slow = [rng.permutation(len(X)) for i in range(5)]
    brain, curve2 = train(brain, X, y, slow, 0.3, 24)
    return brain
