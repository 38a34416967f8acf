import numpy as np


class BatchIterator:
    """Walks over one epoch's ordering."""

    def __init__(self, ordering, batchSize):
        self.ordering = ordering
        self.batchSize = batchSize
        self.cursor = 0

    def hasNext(self):
        return self.cursor < len(self.ordering)

    def next(self):
        previous = self.cursor
        self.cursor = previous + self.batchSize
        return self.ordering[previous:self.cursor]


def sigmoid(a):
    denominator = 1.0 + np.exp(np.negative(a))
    return 1.0 / denominator


def sigmoid_backward(grad_z, z):
    localSlope = z * (1.0 - z)
    return np.multiply(grad_z, localSlope)


def linear(X, W, b):
    weightedSum = X.dot(W)
    return weightedSum + b


def linear_backward(grad_out, X, W):
    inputGradient = grad_out.dot(W.transpose())
    weightGradient = X.transpose().dot(grad_out)
    biasGradient = grad_out.sum(axis=0)
    return inputGradient, weightGradient, biasGradient


def subtractRowMaximum(matrix):
    return matrix - np.expand_dims(matrix.max(axis=1), 1)


def softmax(scores):
    numerators = np.exp(subtractRowMaximum(scores))
    denominators = np.expand_dims(numerators.sum(axis=1), 1)
    return numerators / denominators


def softmax_cross_entropy(scores, y):
    exampleCount = len(y)
    safeScores = subtractRowMaximum(scores)
    logDenominators = np.log(np.exp(safeScores).sum(axis=1))
    gradient = softmax(scores)
    totalLoss = 0.0
    for index, label in enumerate(y):
        totalLoss += logDenominators[index] - safeScores[index, label]
        gradient[index, label] -= 1.0
    return totalLoss / exampleCount, gradient / exampleCount


def createLayer(fanIn, fanOut, rng):
    bound = (6.0 / (fanIn + fanOut)) ** 0.5
    weights = rng.uniform(low=-bound, high=bound, size=(fanIn, fanOut))
    biases = np.zeros(fanOut, dtype=np.float64)
    return weights, biases


def toDictionary(firstWeights, firstBiases, secondWeights, secondBiases):
    return {"W1": firstWeights, "b1": firstBiases, "W2": secondWeights, "b2": secondBiases}


def init_params(n_in, n_hidden, n_out, rng):
    firstWeights, firstBiases = createLayer(n_in, n_hidden, rng)
    secondWeights, secondBiases = createLayer(n_hidden, n_out, rng)
    return toDictionary(firstWeights, firstBiases, secondWeights, secondBiases)


def forward(params, X):
    preActivation = linear(X, params.get("W1"), params.get("b1"))
    activation = sigmoid(preActivation)
    outputScores = linear(activation, params.get("W2"), params.get("b2"))
    return outputScores, activation


def predict(params, X):
    outputScores, unused = forward(params, X)
    predictedLabels = outputScores.argmax(axis=1)
    return predictedLabels


def backward(params, X, y):
    outputScores, activation = forward(params, X)
    meanLoss, scoreGradient = softmax_cross_entropy(outputScores, y)
    activationGradient, secondWeights, secondBiases = linear_backward(scoreGradient, activation, params.get("W2"))
    preActivationGradient = sigmoid_backward(activationGradient, activation)
    unused, firstWeights, firstBiases = linear_backward(preActivationGradient, X, params.get("W1"))
    return meanLoss, toDictionary(firstWeights, firstBiases, secondWeights, secondBiases)


def sgd_step(params, grads, lr):
    updatedParams = {}
    for key in params.keys():
        delta = lr * grads.get(key)
        updatedParams[key] = params.get(key) - delta
    return updatedParams


def train(params, X, y, orders, lr, batch_size):
    if batch_size <= 0:
        raise ValueError("batch_size must be positive")
    currentParams = params
    lossList = list()
    for epochIndex in range(len(orders)):
        iterator = BatchIterator(orders[epochIndex], batch_size)
        while iterator.hasNext():
            indices = iterator.next()
            batchLoss, gradients = backward(currentParams, X[indices], y[indices])
            currentParams = sgd_step(currentParams, gradients, lr)
        outputScores, unused = forward(currentParams, X)
        epochLoss, unused = softmax_cross_entropy(outputScores, y)
        lossList.append(epochLoss)
    return currentParams, lossList


class DigitConfig:
    HIDDEN_UNITS = 48
    CLASS_COUNT = 10
    EPOCHS = 45
    BATCH_SIZE = 20
    LEARNING_RATE = 0.6


def fit_digits(X, y, rng):
    exampleCount, featureCount = X.shape
    orderList = list()
    while len(orderList) < DigitConfig.EPOCHS:
        orderList.append(rng.permutation(exampleCount))
    initialParams = init_params(featureCount, DigitConfig.HIDDEN_UNITS, DigitConfig.CLASS_COUNT, rng)
    trainedParams, lossList = train(initialParams, X, y, np.array(orderList),
                                    DigitConfig.LEARNING_RATE, DigitConfig.BATCH_SIZE)
    return trainedParams
