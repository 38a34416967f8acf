import numpy as np

## ---- building blocks ----

def sigmoid(a):
    return 1 / (1 + np.exp(-a))

def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)

def sweep(m, stats, fun):
    ## sweep(m, 1, stats, fun)
    return fun(m, stats[:, None])

def linear(X, W, b):
    return X.dot(W) + b

def linear_backward(grad_out, X, W):
    return (grad_out.dot(W.T),
            X.T.dot(grad_out),
            grad_out.sum(axis = 0))

def softmax(scores):
    expu = np.exp(sweep(scores, scores.max(axis = 1), np.subtract))
    shares = sweep(expu, expu.sum(axis = 1), np.divide)
    return shares

def softmax_cross_entropy(scores, y):
    ## multinomial logit: chosen utility less the inclusive value
    u = sweep(scores, scores.max(axis = 1), np.subtract)
    chosen = np.indices(u.shape)[1] == y[:, None]
    inclusive = np.log(np.exp(u).sum(axis = 1))
    shares = softmax(u)
    foc = np.where(chosen, shares - 1, shares)
    return inclusive.mean() - u[chosen].mean(), foc / len(u)

## ---- model ----

def init_params(n_in, n_hidden, n_out, rng):
    W1, W2 = [rng.uniform(-np.sqrt(6 / (i + j)), np.sqrt(6 / (i + j)), size = (i, j))
              for i, j in zip([n_in, n_hidden], [n_hidden, n_out])]
    b1, b2 = [np.zeros(j) for j in [n_hidden, n_out]]
    return {"W1" : W1, "b1" : b1, "W2" : W2, "b2" : b2}

def forward(params, X):
    factors = sigmoid(linear(X, params["W1"], params["b1"]))
    utility = linear(factors, params["W2"], params["b2"])
    return utility, factors

def predict(params, X):
    return (softmax(forward(params, X)[0])
            .argmax(axis = 1))

def backward(params, X, y):
    utility, factors = forward(params, X)
    obj, mu = softmax_cross_entropy(utility, y)
    mf = mu.dot(params["W2"].T) * factors * (1 - factors)
    slopes = {"W1" : X.T.dot(mf), "W2" : factors.T.dot(mu)}
    consts = {"b1" : mf.sum(axis = 0), "b2" : mu.sum(axis = 0)}
    return obj, slopes | consts

## ---- estimation ----

def sgd_step(params, grads, lr):
    return dict((p, params[p] - lr * grads[p]) for p in params)

def train(params, X, y, orders, lr, batch_size):
    n = len(y)
    fold = np.repeat(np.arange(n), batch_size)[:n]
    est, path = params, {}
    for t in range(len(orders)):
        for f in range(fold.max() + 1):
            keep = orders[t][np.where(fold == f)[0]]
            obj, jac = backward(est, X[keep], y[keep])
            est = sgd_step(est, jac, lr)
        path[t] = softmax_cross_entropy(forward(est, X)[0], y)[0]
    return est, list(path.values())

def fit_digits(X, y, rng):
    ## SGD with a ridge penalty on the slopes
    shrink = 0.997
    est = init_params(n_in = 64, n_hidden = 45, n_out = 10, rng = rng)
    for t in range(1, 81):
        draw = rng.permutation(len(y))
        est = train(est, X, y, orders = [draw], lr = min(1, 4 / np.sqrt(t)), batch_size = 25)[0]
        est["W1"] = shrink * est["W1"]
        est["W2"] = shrink * est["W2"]
    return est
