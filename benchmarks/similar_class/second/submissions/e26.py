import numpy as np
from collections import deque


def sigmoid(a):
    '''
    @param a  input array
    @return   logistic of each element
    '''
    result = 1 / (1 + np.exp(0 - a))
    return result


def sigmoid_backward(grad_z, z):
    complement = np.ones_like(z) - z
    result = grad_z * z * complement
    return result


def linear(X, W, b):
    product = np.matmul(X, W)
    result = product + np.broadcast_to(b, product.shape)
    return result


def linear_backward(grad_out, X, W):
    wTransposed = np.swapaxes(W, 0, 1)
    xTransposed = np.swapaxes(X, 0, 1)
    return np.matmul(grad_out, wTransposed), np.matmul(xTransposed, grad_out), np.sum(grad_out, 0)


def logSoftmaxRow(row):
    maxValue = float("-inf")
    for value in row:
        if value > maxValue:
            maxValue = value
    # end for
    logSum = np.log(np.sum(np.exp(row - maxValue)))
    return row - maxValue - logSum


def softmax(scores):
    result = np.empty(scores.shape)
    for i in range(0, len(scores), 1):
        result[i] = np.exp(logSoftmaxRow(scores[i]))
    return result


def softmax_cross_entropy(scores, y):
    numRows = len(scores)
    lossValue = 0
    gradRows = []
    for i in range(0, numRows, 1):
        logRow = logSoftmaxRow(scores[i])
        lossValue = lossValue - logRow[y[i]] / numRows
        gradRow = np.exp(logRow)
        gradRow[y[i]] = gradRow[y[i]] - 1
        gradRows.append(gradRow / numRows)
    # end for
    return lossValue, np.stack(gradRows)


def init_params(n_in, n_hidden, n_out, rng):
    paramMap = {}
    hiddenRange = np.sqrt(6 / (n_in + n_hidden))
    paramMap["W1"] = rng.uniform(-1 * hiddenRange, hiddenRange, (n_in, n_hidden))
    paramMap["b1"] = np.zeros(n_hidden, float)
    outputRange = np.sqrt(6 / (n_hidden + n_out))
    paramMap["W2"] = rng.uniform(-1 * outputRange, outputRange, (n_hidden, n_out))
    paramMap["b2"] = np.zeros(n_out, float)
    return paramMap


def forward(params, X):
    hiddenIn = linear(X, params["W1"], params["b1"])
    hiddenOut = sigmoid(hiddenIn)
    finalOut = linear(hiddenOut, params["W2"], params["b2"])
    return finalOut, hiddenOut


def predict(params, X):
    finalOut = forward(params, X)[0]
    labelList = []
    for row in finalOut.tolist():
        labelList.append(row.index(max(row)))
    return np.asarray(labelList)


def backward(params, X, y):
    '''
    @return  loss and a map from parameter name to gradient
    '''
    forwardResult = forward(params, X)
    finalOut = forwardResult[0]
    hiddenOut = forwardResult[1]
    lossResult = softmax_cross_entropy(finalOut, y)
    gradMap = {}
    layerResult = linear_backward(lossResult[1], hiddenOut, params["W2"])
    gradMap["W2"] = layerResult[1]
    gradMap["b2"] = layerResult[2]
    layerResult = linear_backward(sigmoid_backward(layerResult[0], hiddenOut), X, params["W1"])
    gradMap["W1"] = layerResult[1]
    gradMap["b1"] = layerResult[2]
    return lossResult[0], gradMap


def sgd_step(params, grads, lr):
    for entry in grads.items():
        key = entry[0]
        oldValue = params[key]
        params[key] = oldValue - lr * entry[1]
    return params


def train(params, X, y, orders, lr, batch_size):
    lossHistory = []
    for epochOrder in orders:
        queue = deque(epochOrder)
        while len(queue) != 0:
            inputs = []
            labels = []
            while len(queue) != 0 and len(labels) < batch_size:
                nextIndex = queue.popleft()
                inputs.append(X[nextIndex])
                labels.append(y[nextIndex])
            # end while
            gradMap = backward(params, np.array(inputs), np.array(labels))[1]
            params = sgd_step(params, gradMap, lr)
        # end while
        lossHistory.append(backward(params, X, y)[0])
    return params, lossHistory


def generateOrders(numEpochs, numRows, rng):
    orders = np.empty((numEpochs, numRows), int)
    for i in range(0, numEpochs, 1):
        orders[i] = rng.permutation(numRows)
    return orders


def fit_digits(X, y, rng):
    numClasses = len(set(y.tolist()))
    model = init_params(X.shape[1], 36, numClasses, rng)
    trainResult = train(model, X, y, generateOrders(25, X.shape[0], rng), 1.0, 20)
    return trainResult[0]
