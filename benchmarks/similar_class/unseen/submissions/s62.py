import math
import numpy as np

# I come from Java so sorry about all the loops


def sigmoid(a):
    arr = np.array(a, dtype=float)
    flat = arr.flatten()
    for i in range(len(flat)):
        if flat[i] >= 0:
            flat[i] = 1.0 / (1.0 + math.exp(-flat[i]))
        else:
            t = math.exp(flat[i])
            flat[i] = t / (1.0 + t)
    return flat.reshape(arr.shape)


def sigmoid_backward(grad_z, z):
    slope = z * (1.0 - z)
    result = slope * grad_z
    return result


def linear(X, W, b):
    result = np.dot(X, W)
    for row in range(result.shape[0]):
        result[row] = result[row] + b
    return result


def linear_backward(grad_out, X, W):
    numUnits = W.shape[1]
    gradB = np.zeros(numUnits)
    for m in range(numUnits):
        gradB[m] = np.sum(grad_out[:, m])
    gradX = np.dot(grad_out, np.transpose(W))
    gradW = np.dot(np.transpose(X), grad_out)
    return gradX, gradW, gradB


def softmax(scores):
    numRows, numCols = scores.shape
    result = np.zeros((numRows, numCols))
    for i in range(numRows):
        biggest = max(scores[i])
        total = 0.0
        for j in range(numCols):
            result[i][j] = math.exp(scores[i][j] - biggest)
            total += result[i][j]
        for j in range(numCols):
            result[i][j] /= total
    return result


def softmax_cross_entropy(scores, y):
    numRows, numCols = scores.shape
    gradient = softmax(scores)
    totalLoss = 0.0
    for i in range(numRows):
        biggest = max(scores[i])
        total = 0.0
        for j in range(numCols):
            total += math.exp(scores[i][j] - biggest)
        totalLoss += math.log(total) - (scores[i][y[i]] - biggest)
        gradient[i][y[i]] -= 1.0
    return totalLoss / numRows, gradient / numRows


def makeMatrix(rows, cols, rng):
    r = math.sqrt(6.0 / (rows + cols))
    matrix = np.zeros((rows, cols))
    for i in range(rows):
        for j in range(cols):
            matrix[i][j] = rng.uniform(-r, r)
    return matrix


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    params["W1"] = makeMatrix(n_in, n_hidden, rng)
    params["W2"] = makeMatrix(n_hidden, n_out, rng)
    params["b1"] = np.zeros(n_hidden)
    params["b2"] = np.zeros(n_out)
    return params


def forward(params, X):
    firstLayer = linear(X, params["W1"], params["b1"])
    activated = sigmoid(firstLayer)
    secondLayer = linear(activated, params["W2"], params["b2"])
    return secondLayer, activated


def predict(params, X):
    output = forward(params, X)[0]
    labels = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        best = 0
        for k in range(1, output.shape[1]):
            if output[i][k] > output[i][best]:
                best = k
        labels[i] = best
    return labels


def backward(params, X, y):
    output, activated = forward(params, X)
    loss, gradOutput = softmax_cross_entropy(output, y)
    second = linear_backward(gradOutput, activated, params["W2"])
    first = linear_backward(sigmoid_backward(second[0], activated), X, params["W1"])
    grads = {}
    grads["W1"] = first[1]
    grads["b1"] = first[2]
    grads["W2"] = second[1]
    grads["b2"] = second[2]
    return loss, grads


def sgd_step(params, grads, lr):
    for name in ["W1", "b1", "W2", "b2"]:
        params[name] = params[name] - lr * grads[name]
    return params


def train(params, X, y, orders, lr, batch_size):
    lossList = []
    for epoch in range(len(orders)):
        position = 0
        while position < len(X):
            end = position + batch_size
            if end > len(X):
                end = len(X)
            rows = orders[epoch][position:end]
            batchLoss, grads = backward(params, X[rows], y[rows])
            params = sgd_step(params, grads, lr)
            position = end
        epochLoss, unused = backward(params, X, y)
        lossList.append(epochLoss)
    return params, lossList


def fit_digits(X, y, rng):
    numEpochs = 15
    orders = np.zeros((numEpochs, len(X)), dtype=int)
    for e in range(numEpochs):
        orders[e] = rng.permutation(len(X))
    params = init_params(64, 24, 10, rng)
    params, lossList = train(params, X, y, orders, 1.0, 20)
    return params
