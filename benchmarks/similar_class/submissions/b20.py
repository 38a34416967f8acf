import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    dX = grad_out @ W.T
    dW = X.T @ grad_out
    db = grad_out.sum(axis=0)
    return dX, dW, db


def softmax(scores):
    w = np.exp(scores - scores.max(1, keepdims=True))
    return w / w.sum(1, keepdims=True)


def softmax_cross_entropy(scores, y):
    nevt = len(scores)
    s = scores - scores.max(1, keepdims=True)
    lnp = s - np.log(np.exp(s).sum(1, keepdims=True))
    pull = np.exp(lnp)
    nll = 0.
    for ievt, truth in enumerate(y):
        nll -= lnp[ievt, truth]
        pull[ievt, truth] -= 1.
    return nll / nevt, pull / nevt


def init_params(n_in, n_hidden, n_out, rng):
    w1max, w2max = np.sqrt(6. / (n_in + n_hidden)), np.sqrt(6. / (n_hidden + n_out))
    W1, b1 = rng.uniform(-w1max, w1max, (n_in, n_hidden)), np.zeros(n_hidden)
    W2, b2 = rng.uniform(-w2max, w2max, (n_hidden, n_out)), np.zeros(n_out)
    return {"W1": W1, "b1": b1, "W2": W2, "b2": b2}


def forward(params, X):
    hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden


def predict(params, X):
    return np.argmax(forward(params, X)[0], axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    nll, dS = softmax_cross_entropy(scores, y)

    # output layer
    dZ, dW2, db2 = linear_backward(dS, hidden, params["W2"])
    grads = {"W2": dW2, "b2": db2}

    # hidden layer
    _, dW1, db1 = linear_backward(sigmoid_backward(dZ, hidden), X, params["W1"])
    grads.update(W1=dW1, b1=db1)
    return nll, grads


def sgd_step(params, grads, lr):
    for p in params:
        params[p] -= lr * grads[p]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for order in orders:
        nseen = 0
        while True:
            events = order[nseen:nseen + batch_size]
            if len(events) == 0:
                break
            params = sgd_step(params, backward(params, X[events], y[events])[-1], lr)
            nseen += len(events)
        scores = forward(params, X)[0]
        losses.append(softmax_cross_entropy(scores, y)[0])
    return params, losses


def efficiency(params, X, y):
    npass = np.count_nonzero(predict(params, X) == y)
    eff = npass / len(y)
    return eff, np.sqrt(eff * (1 - eff) / len(y))  # binomial error


def fit_digits(X, y, rng):
    # bold driver: grow the step while the loss falls, halve it if it rises
    step, previous = 0.5, 1e30
    net = init_params(64, 56, 10, rng)
    for iepoch in range(70):
        net, (nll,) = train(net, X, y, np.array([rng.permutation(len(y))]), step, 50)
        if nll < previous:
            step = min(1.1 * step, 2.)
        else:
            step *= 0.5
        previous = nll
    # print("eff = %.3f +/- %.3f" % efficiency(net, X, y))
    return net
