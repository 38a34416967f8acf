import numpy as np

def sigmoid(a):
    negA = -1 * a
    expA = np.exp(negA)
    z = 1 / (1 + expA)
    return z
#end sigmoid

def sigmoid_backward(grad_z, z):
    gradA = grad_z * (z * (1 - z))
    return gradA
#end sigmoid_backward

def linear(X, W, b):
    numRows = X.shape[0]
    numUnits = W.shape[1]
    outArr = np.empty((numRows, numUnits))
    for j in range(0, numUnits):
        outArr[:, j] = X @ W[:, j] + b[j]
    return outArr
#end linear

def linear_backward(grad_out, X, W):
    gradX = grad_out @ W.T
    gradW = X.T @ grad_out
    onesVec = np.ones(X.shape[0])
    gradB = onesVec @ grad_out
    return (gradX, gradW, gradB)
#end linear_backward

def softmax(scores):
    probArr = np.copy(scores).astype(float)
    for i in range(0, probArr.shape[0]):
        probArr[i, :] -= np.max(probArr[i, :])
        probArr[i, :] = np.exp(probArr[i, :])
        probArr[i, :] /= np.sum(probArr[i, :])
    return probArr
#end softmax

def softmax_cross_entropy(scores, y):
    numRows = scores.shape[0]
    lossList = []
    for i in range(0, numRows):
        tempRow = scores[i, :] - np.max(scores[i, :])
        tempSum = np.sum(np.exp(tempRow))
        lossList.append(np.log(tempSum) - tempRow[y[i]])
    avgLoss = sum(lossList) / numRows

    targetArr = np.zeros_like(scores)
    for i in range(0, numRows):
        targetArr[i, y[i]] = 1
    diffArr = softmax(scores) - targetArr
    gradScores = diffArr / numRows
    return (avgLoss, gradScores)
#end softmax_cross_entropy

def getRange(fanIn, fanOut):
    return np.sqrt(6.0 / (fanIn + fanOut))

def init_params(n_in, n_hidden, n_out, rng):
    rangeOne = getRange(n_in, n_hidden)
    rangeTwo = getRange(n_hidden, n_out)
    paramDict = dict()
    paramDict["W1"] = rng.random((n_in, n_hidden)) * 2 * rangeOne - rangeOne
    paramDict["W2"] = rng.random((n_hidden, n_out)) * 2 * rangeTwo - rangeTwo
    paramDict["b1"] = np.zeros((n_hidden,))
    paramDict["b2"] = np.zeros((n_out,))
    return paramDict
#end init_params

def forward(params, X):
    layerOne = linear(X, params.get("W1"), params.get("b1"))
    hiddenVals = sigmoid(layerOne)
    layerTwo = linear(hiddenVals, params.get("W2"), params.get("b2"))
    return (layerTwo, hiddenVals)
#end forward

def predict(params, X):
    result = forward(params, X)
    scoreArr = result[0]
    return np.argmax(scoreArr, 1)
#end predict

def backward(params, X, y):
    gradDict = dict()
    (scoreArr, hiddenVals) = forward(params, X)
    (avgLoss, gradScores) = softmax_cross_entropy(scoreArr, y)
    (gradHidden, gradW, gradB) = linear_backward(gradScores, hiddenVals, params.get("W2"))
    gradDict["W2"] = gradW
    gradDict["b2"] = gradB
    gradHidden = sigmoid_backward(gradHidden, hiddenVals)
    (gradInput, gradW, gradB) = linear_backward(gradHidden, X, params.get("W1"))
    gradDict["W1"] = gradW
    gradDict["b1"] = gradB
    return (avgLoss, gradDict)
#end backward

def sgd_step(params, grads, lr):
    newParams = dict()
    keyList = ["W1", "b1", "W2", "b2"]
    for i in range(0, len(keyList)):
        currKey = keyList[i]
        stepAmt = lr * grads[currKey]
        newParams[currKey] = params[currKey] - stepAmt
    return newParams
#end sgd_step

def train(params, X, y, orders, lr, batch_size):
    numEpochs = orders.shape[0]
    numBatches = orders.shape[1] // batch_size
    lossList = []
    for i in range(0, numEpochs):
        for j in range(0, numBatches):
            lowIdx = j * batch_size
            highIdx = lowIdx + batch_size
            currIdx = orders[i, lowIdx:highIdx]
            currX = X[currIdx, :]
            currY = y[currIdx]
            gradDict = backward(params, currX, currY)[1]
            params = sgd_step(params, gradDict, lr)
        epochLoss = backward(params, X, y)[0]
        lossList.append(epochLoss)
    return (params, lossList)
#end train

def fit_digits(X, y, rng):
    NUM_EPOCHS = 20
    orderArr = rng.permutation(X.shape[0]).reshape(1, -1)
    for i in range(1, NUM_EPOCHS):
        nextRow = rng.permutation(X.shape[0])
        orderArr = np.vstack((orderArr, nextRow))
    startParams = init_params(64, 40, 10, rng)
    result = train(startParams, X, y, orderArr, 0.9, 24)
    return result[0]
#end fit_digits
