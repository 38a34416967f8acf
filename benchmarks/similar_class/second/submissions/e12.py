import numpy as np


def sigmoid(a):
    # exp(-|a|) is never larger than one
    decay = np.exp(-np.abs(a))
    return np.where(a > 0, 1, decay) / (1 + decay)


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1 - z))


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    grad_X = np.dot(grad_out, W.T)
    grad_W = np.dot(X.T, grad_out)
    grad_b = np.sum(grad_out, axis=0)
    return grad_X, grad_W, grad_b


def softmax(scores):
    anomaly = scores - np.max(scores, axis=1)[:, np.newaxis]
    weights = np.exp(anomaly)
    total = np.sum(weights, axis=1)[:, np.newaxis]
    return weights / total


def softmax_cross_entropy(scores, y):
    nsamp = scores.shape[0]
    isamp = np.arange(nsamp)
    anomaly = scores - np.max(scores, axis=1)[:, np.newaxis]
    misfit = np.log(np.sum(np.exp(anomaly), axis=1)) - anomaly[isamp, y]
    observed = np.zeros(scores.shape)
    observed[isamp, y] = 1.0
    modelled = softmax(scores)
    return np.sum(misfit) / nsamp, (modelled - observed) / nsamp


def init_params(n_in, n_hidden, n_out, rng):
    params = {"b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}
    for name, dims in [("W1", (n_in, n_hidden)), ("W2", (n_hidden, n_out))]:
        halfwidth = np.sqrt(6.0 / (dims[0] + dims[1]))
        params[name] = rng.uniform(-halfwidth, halfwidth, dims)
    return params


def forward(params, X):
    hidden = sigmoid(np.dot(X, params["W1"]) + params["b1"])
    scores = np.dot(hidden, params["W2"]) + params["b2"]
    return scores, hidden


def predict(params, X):
    scores = forward(params, X)[0]
    return np.argmax(scores, axis=1).astype(int)


def backward(params, X, y):
    grads = {}
    scores, hidden = forward(params, X)
    loss, resid = softmax_cross_entropy(scores, y)

    grads["W2"] = np.dot(hidden.T, resid)
    grads["b2"] = np.sum(resid, axis=0)

    # back-project the residual on to the hidden layer
    resid = np.dot(resid, params["W2"].T)
    resid = sigmoid_backward(resid, hidden)

    grads["W1"] = np.dot(X.T, resid)
    grads["b1"] = np.sum(resid, axis=0)
    return loss, grads


def sgd_step(params, grads, lr):
    for var in params:
        params[var] = params[var] - grads[var] * lr
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for iepoch in range(len(orders)):
        running = 0.0
        for istart in np.arange(0, len(y), batch_size):
            members = orders[iepoch][istart:istart + batch_size]
            loss, grads = backward(params, X[members, :], y[members])
            running += loss * len(members)
            params = sgd_step(params, grads, lr)
        losses.append(running / len(y))
    return params, np.asarray(losses)


def fit_digits(X, y, rng):
    # Train on standardised pixels, then fold the scaling into layer one.
    clim = X.mean(axis=0)
    spread = X.std(axis=0) + 0.2
    Xstd = (X - clim) / spread

    nepoch = 35
    orders = np.argsort(rng.random((nepoch, len(y))), axis=1)
    first_guess = init_params(X.shape[1], 60, 10, rng)
    model, losses = train(first_guess, Xstd, y, orders, 0.5, 25)

    model["W1"] = model["W1"] / spread[:, np.newaxis]
    model["b1"] = model["b1"] - np.dot(clim, model["W1"])
    return model
