import copy
import numpy as np

def sigmoid(a):
    bottom = np.exp(-a) + 1
    return bottom ** -1

def sigmoid_backward(grad_z, z):
    return grad_z * z - grad_z * z * z

def linear(X, W, b):
    return (X @ W) + b

def linear_backward(grad_out, X, W):
    wrt_X = (W @ grad_out.T).T
    wrt_W = (grad_out.T @ X).T
    wrt_b = grad_out.T.sum(axis=1)
    return wrt_X, wrt_W, wrt_b

def softmax(scores):
    n = len(scores)
    work = scores - scores.max(axis=1).reshape(n, 1)
    work = np.exp(work)
    work = work / work.sum(axis=1).reshape(n, 1)
    return work

def softmax_cross_entropy(scores, y):
    n = len(scores)
    work = scores - scores.max(axis=1).reshape(n, 1)
    picked = np.array([work[i, y[i]] for i in range(n)])
    logs = np.log(np.exp(work).sum(axis=1))
    t = np.array([[1 if k == label else 0 for k in range(scores.shape[1])] for label in y])
    return (logs.sum() - picked.sum()) / n, (softmax(scores) - t) / n

def init_params(n_in, n_hidden, n_out, rng):
    net = {"b1": np.array([0.0] * n_hidden), "b2": np.array([0.0] * n_out)}
    ra = pow(6 / (n_in + n_hidden), 1 / 2)
    rb = pow(6 / (n_hidden + n_out), 1 / 2)
    net["W1"] = rng.uniform(-ra, ra, n_in * n_hidden).reshape(n_in, n_hidden)
    net["W2"] = rng.uniform(-rb, rb, n_hidden * n_out).reshape(n_hidden, n_out)
    return net

def forward(params, X):
    middle = sigmoid(linear(X, params["W1"], params["b1"]))
    end = linear(middle, params["W2"], params["b2"])
    return end, middle

def predict(params, X):
    end, middle = forward(params, X)
    return np.argsort(end, axis=1)[:, -1]

def backward(params, X, y):
    end, middle = forward(params, X)
    loss, wrt_end = softmax_cross_entropy(end, y)
    slopes = copy.deepcopy(params)   # same keys and shapes
    wrt_middle, slopes["W2"], slopes["b2"] = linear_backward(wrt_end, middle, params["W2"])
    wrt_sums = sigmoid_backward(wrt_middle, middle)
    junk, slopes["W1"], slopes["b1"] = linear_backward(wrt_sums, X, params["W1"])
    return loss, slopes

def sgd_step(params, grads, lr):
    new = copy.deepcopy(params)
    for thing in new:
        new[thing] -= grads[thing] * lr
    return new

def train(params, X, y, orders, lr, batch_size):
    record = []
    which_batch = np.arange(len(X)) // batch_size   # 0 0 1 1 2 ...
    for line in orders:
        for number in range(which_batch[-1] + 1):
            chosen = line[which_batch == number]
            loss, slopes = backward(params, X[chosen], y[chosen])
            params = sgd_step(params, slopes, lr)
        end, middle = forward(params, X)
        record.append(softmax_cross_entropy(end, y)[0])
    return params, record

def fit_digits(X, y, rng):
    # wasn't sure about the rate so try a few and keep the winner
    winner = None
    lowest = 999999
    for rate in [0.3, 0.7, 1.3, 2]:
        shuffles = np.array([rng.permutation(len(X)) for i in range(22)])
        net, record = train(init_params(64, 45, 10, rng), X, y, shuffles, rate, 26)
        if record[-1] < lowest:
            lowest = record[-1]
            winner = net
    return winner
