# ML homework - neural net
# Status: everything but the last part passes. Ran out of time on digits.

import numpy as np

def sigmoid(a):
    return (1 / (1 + (np.exp(-a))))

def sigmoid_backward(grad_z, z):
    return (grad_z * (z) * (1 - z))

def linear(X, W, b):
    A = (X @ W)
    for i in range(len(b)):
        A[:, i] += b[i]
    return A

def linear_backward(grad_out, X, W):
    Wt = np.transpose(W)
    Xt = np.transpose(X)
    gb = []
    for col in np.transpose(grad_out):
        gb.append(np.sum(col))
    return (grad_out @ Wt), (Xt @ grad_out), np.array(gb)

def softmaxRow(r):
    r = r - np.max(r)
    return np.exp(r) / np.sum(np.exp(r))

def lossRow(r, label):
    r = r - np.max(r)
    return -(r[label] - np.log(np.sum(np.exp(r))))

def gradRow(r, label):
    p = softmaxRow(r)
    p[label] = p[label] - 1
    return p

def softmax(scores):
    return np.array(list(map(softmaxRow, scores)))

def softmax_cross_entropy(scores, y):
    L = list(map(lossRow, scores, y))
    G = list(map(gradRow, scores, y))
    return np.average(L), np.array(G) / len(G)

def findR(a, b):
    return (6 / (a + b)) ** (0.5)

def init_params(n_in, n_hidden, n_out, rng):
    first = findR(n_in, n_hidden)
    second = findR(n_hidden, n_out)
    myDict = {"W1": 0, "b1": 0, "W2": 0, "b2": 0}
    myDict["W1"] = rng.uniform(-first, first, size=(n_in, n_hidden))
    myDict["b1"] = np.zeros(shape=n_hidden)
    myDict["W2"] = rng.uniform(-second, second, size=(n_hidden, n_out))
    myDict["b2"] = np.zeros(shape=n_out)
    return myDict

def forward(params, X):
    step1 = linear(X, params["W1"], params["b1"])
    step2 = sigmoid(step1)
    step3 = linear(step2, params["W2"], params["b2"])
    return step3, step2

def predict(params, X):
    step3, step2 = forward(params, X)
    return np.array(list(map(np.argmax, step3)))

def backward(params, X, y):
    step3, step2 = forward(params, X)
    L, back3 = softmax_cross_entropy(step3, y)
    back2, w2, b2 = linear_backward(back3, step2, params["W2"])
    back1 = sigmoid_backward(back2, step2)
    back0, w1, b1 = linear_backward(back1, X, params["W1"])
    myDict = {"W1": w1, "b1": b1, "W2": w2, "b2": b2}
    return L, myDict

def sgd_step(params, grads, lr):
    keys = list(params.keys())
    for i in range(len(keys)):
        params[keys[i]] = params[keys[i]] - (lr * grads[keys[i]])
    return params

def train(params, X, y, orders, lr, batch_size):
    allL = []
    for i in range(len(orders)):
        for j in range(0, len(orders[i]), batch_size):
            smallX = np.array([X[k] for k in orders[i][j:j + batch_size]])
            smallY = np.array([y[k] for k in orders[i][j:j + batch_size]])
            L, myDict = backward(params, smallX, smallY)
            params = sgd_step(params, myDict, lr)
        allL.append(backward(params, X, y)[0])
    return params, allL

def fit_digits(X, y, rng):
    order = rng.permutation(len(X))
    myDict = init_params(64, 12, 10, rng)
    myDict, allL = train(myDict, X, y, [order] * 10, 0.1, 48)
    return myDict
