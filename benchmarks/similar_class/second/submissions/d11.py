import numpy as np

def sigmoid(a):
    result = 1 / (1 + np.exp(0 - a));
    return result;

def sigmoid_backward(grad_z, z):
    result = grad_z * z * (1 - z);
    return result;

def linear(X, W, b):
    numRows = X.shape[0]
    result = np.dot(X, W) + np.tile(b, (numRows, 1))
    return result

def linear_backward(grad_out, X, W):
    numUnits = W.shape[1]
    gradB = np.zeros(numUnits)
    for m in range(0, numUnits):
        gradB[m] = np.sum(grad_out[:, m])
    gradX = np.dot(grad_out, W.T)
    gradW = np.dot(X.T, grad_out)
    return gradX, gradW, gradB

def findMax(arr):
    maxIndex = 0
    for i in range(1, len(arr)):
        if (arr[i] > arr[maxIndex]):
            maxIndex = i
    return maxIndex

def softmax(scores):
    result = np.copy(scores)
    for i in range(0, scores.shape[0]):
        maxVal = scores[i][findMax(scores[i])]
        result[i] = np.exp(result[i] - maxVal)
        result[i] = result[i] / np.sum(result[i])
    return result

def softmax_cross_entropy(scores, y):
    numRows = scores.shape[0]
    numCols = scores.shape[1]
    probs = softmax(scores)
    gradScores = np.zeros((numRows, numCols))
    lossSum = 0.0
    for i in range(0, numRows):
        maxVal = scores[i][findMax(scores[i])]
        for j in range(0, numCols):
            if (j == y[i]):
                gradScores[i][j] = (probs[i][j] - 1.0) / numRows
                lossSum += (scores[i][j] - maxVal) - np.log(np.sum(np.exp(scores[i] - maxVal)))
            else:
                gradScores[i][j] = probs[i][j] / numRows
    return -1.0 * lossSum / numRows, gradScores

def randomMatrix(rows, cols, rng):
    r = np.sqrt(6.0 / (rows + cols))
    matrix = rng.random((rows, cols)) * 2 * r - r
    return matrix

def init_params(n_in, n_hidden, n_out, rng):
    paramMap = {}
    paramMap["W1"] = randomMatrix(n_in, n_hidden, rng)
    paramMap["W2"] = randomMatrix(n_hidden, n_out, rng)
    paramMap["b1"] = np.zeros(n_hidden)
    paramMap["b2"] = np.zeros(n_out)
    return paramMap

def forward(params, X):
    layerOne = linear(X, params.get("W1"), params.get("b1"))
    hiddenLayer = sigmoid(layerOne)
    layerTwo = linear(hiddenLayer, params.get("W2"), params.get("b2"))
    return layerTwo, hiddenLayer

def predict(params, X):
    scores, hiddenLayer = forward(params, X)
    labels = np.zeros(len(X), dtype=int)
    for i in range(0, len(X)):
        labels[i] = findMax(scores[i])
    return labels

def backward(params, X, y):
    gradMap = {}
    scores, hiddenLayer = forward(params, X)
    loss, gradScores = softmax_cross_entropy(scores, y)
    gradHidden, gradW2, gradB2 = linear_backward(gradScores, hiddenLayer, params.get("W2"))
    gradMap["W2"] = gradW2
    gradMap["b2"] = gradB2
    gradA = sigmoid_backward(gradHidden, hiddenLayer)
    gradX, gradW1, gradB1 = linear_backward(gradA, X, params.get("W1"))
    gradMap["W1"] = gradW1
    gradMap["b1"] = gradB1
    return loss, gradMap

def sgd_step(params, grads, lr):
    keyList = list(params.keys())
    for i in range(0, len(keyList)):
        key = keyList[i]
        params[key] = params[key] - lr * grads[key]
    return params

def train(params, X, y, orders, lr, batch_size):
    numEpochs = len(orders)
    numExamples = len(X)
    losses = [0.0] * numEpochs
    for epoch in range(0, numEpochs):
        startIndex = 0
        done = False
        while (not done):
            endIndex = startIndex + batch_size
            if (endIndex >= numExamples):
                endIndex = numExamples
                done = True
            indices = orders[epoch][startIndex:endIndex]
            loss, gradMap = backward(params, X[indices], y[indices])
            params = sgd_step(params, gradMap, lr)
            startIndex = endIndex
        scores, hiddenLayer = forward(params, X)
        loss, gradScores = softmax_cross_entropy(scores, y)
        losses[epoch] = loss
    return params, losses

def fit_digits(X, y, rng):
    NUM_HIDDEN = 32
    NUM_EPOCHS = 25
    BATCH_SIZE = 20
    LEARNING_RATE = 1.2
    orders = [None] * NUM_EPOCHS
    for i in range(0, NUM_EPOCHS):
        orders[i] = rng.permutation(len(X))
    paramMap = init_params(64, NUM_HIDDEN, 10, rng)
    paramMap, losses = train(paramMap, X, y, orders, LEARNING_RATE, BATCH_SIZE)
    return paramMap
