import numpy as np


def sigmoid(a):
    return 1.0 / (1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1.0 - z)


def linear(X, W, b):
    return np.add(np.dot(X, W), b)


def linear_backward(grad_out, X, W):
    gradX = np.dot(grad_out, W.T)
    gradW = np.dot(X.T, grad_out)
    gradB = np.add.reduce(grad_out)
    return gradX, gradW, gradB


def softmax(scores):
    result = np.array(scores, dtype=float)
    result -= result.max(axis=1, keepdims=True)
    np.exp(result, out=result)
    result /= result.sum(axis=1, keepdims=True)
    return result


def softmax_cross_entropy(scores, y):
    size = y.shape[0]
    # measure everything relative to the correct class
    margins = scores - scores[np.arange(size), y].reshape(size, 1)
    worst = margins.max(axis=1)
    costs = worst + np.log(np.exp(margins - worst.reshape(size, 1)).sum(axis=1))
    result = softmax(scores)
    result[np.arange(size), y] -= 1.0
    result *= 1.0 / size
    return costs.sum() / size, result


class DenseLayer(object):
    def __init__(self, params, layerId):
        self.weightKey = "W" + str(layerId)
        self.biasKey = "b" + str(layerId)
        self.params = params
        self.lastInput = None

    def initialize(self, inputs, outputs, rng):
        r = np.sqrt(6.0 / (inputs + outputs))
        self.params[self.weightKey] = rng.uniform(-r, r, (inputs, outputs))
        self.params[self.biasKey] = np.zeros(outputs)

    def apply(self, value):
        self.lastInput = value
        return linear(value, self.params[self.weightKey], self.params[self.biasKey])

    def propagate(self, gradient, sink):
        gradX, gradW, gradB = linear_backward(gradient, self.lastInput, self.params[self.weightKey])
        sink[self.weightKey] = gradW
        sink[self.biasKey] = gradB
        return gradX


class SigmoidLayer(object):
    def apply(self, value):
        self.lastOutput = sigmoid(value)
        return self.lastOutput

    def propagate(self, gradient, sink):
        return sigmoid_backward(gradient, self.lastOutput)


def buildLayers(params):
    return [DenseLayer(params, 1), SigmoidLayer(), DenseLayer(params, 2)]


def runLayers(layers, value):
    for layer in layers:
        value = layer.apply(value)
    return value


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    DenseLayer(params, 1).initialize(n_in, n_hidden, rng)
    DenseLayer(params, 2).initialize(n_hidden, n_out, rng)
    return params


def forward(params, X):
    layers = buildLayers(params)
    scores = runLayers(layers, X)
    return scores, layers[1].lastOutput


def predict(params, X):
    return runLayers(buildLayers(params), X).argmax(axis=1)


def backward(params, X, y):
    layers = buildLayers(params)
    loss, gradient = softmax_cross_entropy(runLayers(layers, X), y)
    sink = {}
    for layer in reversed(layers):
        gradient = layer.propagate(gradient, sink)
    return loss, sink


def sgd_step(params, grads, lr):
    for key, gradient in grads.items():
        params[key] -= gradient * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        pending = []
        for position, rowId in enumerate(order):
            pending.append(rowId)
            isLast = position == len(order) - 1
            if len(pending) == batch_size or isLast:
                ignored, grads = backward(params, X[pending], y[pending])
                sgd_step(params, grads, lr)
                pending = []
        scores = runLayers(buildLayers(params), X)
        losses.append(softmax_cross_entropy(scores, y)[0])
    return params, losses


def fit_digits(X, y, rng):
    network = init_params(len(X[0]), 50, 10, rng)
    rowIds = np.arange(len(X))
    schedule = []
    for i in range(0, 40):
        rng.shuffle(rowIds)
        schedule.append(rowIds.copy())
    train(network, X, y, schedule, 0.5, 10)
    return network
