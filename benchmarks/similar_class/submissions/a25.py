import numpy as np
from math import exp, log, sqrt

HIDDEN = 26
PASSES = 16

def uniform_block(gen, height, width):
    block = np.zeros((height, width))
    lim = sqrt(6 / (width + height))
    for r in range(height):
        for c in range(width):
            block[r][c] = gen.uniform(-lim, lim)
    return block

def line_stats(table, i):
    # returns the normaliser and the peak of line i
    cols = table.shape[1]
    peak = table[i][0]
    j = 1
    while j < cols:
        if peak < table[i][j]:
            peak = table[i][j]
        j += 1
    norm = 0
    for j in range(cols):
        norm = norm + exp(table[i][j] - peak)
    return norm, peak

def init_params(n_in, n_hidden, n_out, rng):
    bias1, bias2 = np.zeros(n_hidden), np.zeros(n_out)
    weights1 = uniform_block(rng, n_in, n_hidden)
    weights2 = uniform_block(rng, n_hidden, n_out)
    return dict(W1=weights1, b1=bias1, W2=weights2, b2=bias2)

def linear(X, W, b):
    return np.matmul(X, W) + b

def sigmoid(a):
    a = np.array(a, dtype=float)
    items = a.flatten()
    for pos in range(items.size):
        x = items[pos]
        if x < 0:
            tiny = exp(x)
            items[pos] = tiny / (tiny + 1)
        else:
            items[pos] = 1 / (exp(-x) + 1)
    return items.reshape(a.shape)

def softmax(scores):
    rows, cols = scores.shape
    chance = np.zeros((rows, cols))
    for i in range(rows):
        norm, peak = line_stats(scores, i)
        for j in range(cols):
            chance[i][j] = exp(scores[i][j] - peak) / norm
    return chance

def forward(params, X):
    weights1, weights2 = params['W1'], params['W2']
    bias1, bias2 = params['b1'], params['b2']
    inner = sigmoid(linear(X, weights1, bias1))
    outer = linear(inner, weights2, bias2)
    return outer, inner

def predict(params, X):
    outer, inner = forward(params, X)
    rows, cols = outer.shape
    choice = np.zeros(rows, dtype=int)
    for i in range(rows):
        for j in range(cols):
            if outer[i][choice[i]] < outer[i][j]:
                choice[i] = j
    return choice

def softmax_cross_entropy(scores, y):
    cost = 0
    chance = softmax(scores)
    rows, cols = scores.shape
    slope = np.zeros((rows, cols))
    for i in range(rows):
        norm, peak = line_stats(scores, i)
        for j in range(cols):
            flag = 0
            if y[i] == j:
                cost = cost + log(norm) - (scores[i][j] - peak)
                flag = 1
            slope[i][j] = (chance[i][j] - flag) / rows
    cost /= rows
    return cost, slope

def linear_backward(grad_out, X, W):
    rows, cols = grad_out.shape
    for_b = np.zeros(cols)
    for j in range(cols):
        for i in range(rows):
            for_b[j] = for_b[j] + grad_out[i][j]
    for_w = np.matmul(X.transpose(), grad_out)
    for_x = np.matmul(grad_out, W.transpose())
    return for_x, for_w, for_b

def sigmoid_backward(grad_z, z):
    return np.multiply(grad_z, np.multiply(z, 1 - z))

def backward(params, X, y):
    outer, inner = forward(params, X)
    cost, slope = softmax_cross_entropy(outer, y)
    upper = linear_backward(slope, inner, params['W2'])
    between = sigmoid_backward(upper[0], inner)
    lower = linear_backward(between, X, params['W1'])
    return cost, dict(W1=lower[1], b1=lower[2], W2=upper[1], b2=upper[2])

def sgd_step(params, grads, lr):
    params['b2'] = params['b2'] - grads['b2'] * lr
    params['W2'] = params['W2'] - grads['W2'] * lr
    params['b1'] = params['b1'] - grads['b1'] * lr
    params['W1'] = params['W1'] - grads['W1'] * lr
    return params

def train(params, X, y, orders, lr, batch_size):
    rows = X.shape[0]
    costs = np.zeros(len(orders))
    for p in range(len(orders)):
        ys, xs = [], []
        for i in range(rows):
            which = orders[p][i]
            ys.append(y[which])
            xs.append(X[which])
            if i + 1 == rows or len(ys) == batch_size:
                cost, slopes = backward(params, np.array(xs), np.array(ys))
                params = sgd_step(params, slopes, lr)
                ys, xs = [], []
        outer, inner = forward(params, X)
        costs[p], _ = softmax_cross_entropy(outer, y)
    return params, costs

def fit_digits(X, y, rng):
    model = init_params(64, HIDDEN, 10, rng)
    rows = X.shape[0]
    shuffles = np.zeros((PASSES, rows), dtype=int)
    for p in range(PASSES):
        shuffles[p] = rng.permutation(rows)
    model, costs = train(model, X, y, shuffles, 1.25, 20)
    return model
