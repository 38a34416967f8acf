import math
import numpy as np

NUM_CLASSES = 10
HIDDEN_SIZE = 48
NUM_EPOCHS = 40
BATCH_SIZE = 20
LEARNING_RATE = 0.75


def sigmoid(a):
    denominator = 1.0 + np.exp(-a)
    return 1.0 / denominator


def sigmoid_backward(grad_z, z):
    localGradient = z * (1.0 - z)
    return localGradient * grad_z


def linear(X, W, b):
    product = np.matmul(X, W)
    return np.add(product, b)


def linear_backward(grad_out, X, W):
    inputGradient = np.matmul(grad_out, np.transpose(W))
    weightGradient = np.matmul(np.transpose(X), grad_out)
    biasGradient = np.sum(grad_out, axis=0)
    return (inputGradient, weightGradient, biasGradient)


def softmax(scores):
    result = np.zeros(scores.shape)
    for i in range(scores.shape[0]):
        exponentials = np.exp(scores[i] - np.max(scores[i]))
        result[i] = exponentials / np.sum(exponentials)
    return result


def softmax_cross_entropy(scores, y):
    numRows = scores.shape[0]
    gradient = softmax(scores)
    totalLoss = 0.0
    for i in range(numRows):
        # Guard against log(0).
        totalLoss += -math.log(max(gradient[i][y[i]], 1e-300))
        gradient[i][y[i]] -= 1.0
    return (totalLoss / numRows, gradient / numRows)


def init_params(n_in, n_hidden, n_out, rng):
    firstBound = math.sqrt(6.0 / (n_in + n_hidden))
    secondBound = math.sqrt(6.0 / (n_hidden + n_out))
    params = dict()
    params["W1"] = rng.uniform(-firstBound, firstBound, (n_in, n_hidden))
    params["W2"] = rng.uniform(-secondBound, secondBound, (n_hidden, n_out))
    params["b1"] = np.zeros(n_hidden)
    params["b2"] = np.zeros(n_out)
    return params


def forward(params, X):
    preActivation = linear(X, params["W1"], params["b1"])
    activation = sigmoid(preActivation)
    output = linear(activation, params["W2"], params["b2"])
    return (output, activation)


def predict(params, X):
    forwardResult = forward(params, X)
    return np.argmax(forwardResult[0], axis=1)


def backward(params, X, y):
    forwardResult = forward(params, X)
    lossResult = softmax_cross_entropy(forwardResult[0], y)
    outputLayer = linear_backward(lossResult[1], forwardResult[1], params["W2"])
    activationGradient = sigmoid_backward(outputLayer[0], forwardResult[1])
    hiddenLayer = linear_backward(activationGradient, X, params["W1"])

    gradients = dict()
    gradients["W1"] = hiddenLayer[1]
    gradients["b1"] = hiddenLayer[2]
    gradients["W2"] = outputLayer[1]
    gradients["b2"] = outputLayer[2]
    return (lossResult[0], gradients)


def sgd_step(params, grads, lr):
    updated = dict()
    for key in params.keys():
        delta = lr * grads[key]
        updated[key] = params[key] - delta
    return updated


def train(params, X, y, orders, lr, batch_size):
    numExamples = X.shape[0]
    epochLosses = list()
    for epochIndex in range(len(orders)):
        startIndex = 0
        while startIndex < numExamples:
            endIndex = startIndex + batch_size
            if endIndex > numExamples:
                endIndex = numExamples
            batchIndices = orders[epochIndex][startIndex:endIndex]
            backwardResult = backward(params, X[batchIndices], y[batchIndices])
            params = sgd_step(params, backwardResult[1], lr)
            startIndex = endIndex
        fullResult = backward(params, X, y)
        epochLosses.append(fullResult[0])
    return (params, epochLosses)


def fit_digits(X, y, rng):
    orders = np.zeros((NUM_EPOCHS, X.shape[0]), dtype=int)
    for epochIndex in range(NUM_EPOCHS):
        orders[epochIndex] = rng.permutation(X.shape[0])
    initialParams = init_params(X.shape[1], HIDDEN_SIZE, NUM_CLASSES, rng)
    trainResult = train(initialParams, X, y, orders, LEARNING_RATE, BATCH_SIZE)
    return trainResult[0]
