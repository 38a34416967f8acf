import numpy as np


def sigmoid(a):
    p = 1.0 / (1.0 + np.exp(-a))
    return p


def sigmoid_backward(grad_z, z):
    q = 1.0 - z
    return grad_z * z * q


def linear(X, W, b):
    lin_pred = X @ W + b
    return lin_pred


def linear_backward(grad_out, X, W):
    n_obs = X.shape[0]
    grad_X = grad_out @ W.T
    grad_W = X.T @ grad_out
    grad_b = n_obs * grad_out.mean(axis=0)
    return (grad_X, grad_W, grad_b)


def softmax(scores):
    # reference category = the most likely one for each subject
    ref = scores.max(axis=1, keepdims=True)
    rel_risk = np.exp(scores - ref)
    return rel_risk / rel_risk.sum(axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
    n_obs, n_cat = scores.shape
    ref = scores.max(axis=1)
    log_norm = ref + np.log(np.exp(scores.T - ref).sum(axis=0))
    expected = softmax(scores)
    observed = np.zeros((n_obs, n_cat))
    log_lik = 0.0
    for level in set(y):
        cases = np.where(y == level)[0]
        observed[cases, level] = 1.0
        log_lik += (scores[cases, level] - log_norm[cases]).sum()
    return (-log_lik / n_obs, (expected - observed) / n_obs)


def runif_matrix(rows, cols, rng):
    half_width = np.sqrt(6.0 / (rows + cols))
    draws = rng.uniform(-half_width, half_width, rows * cols)
    return draws.reshape((rows, cols), order="F")


def init_params(n_in, n_hidden, n_out, rng):
    coefs = {"b1": np.full(n_hidden, 0.0), "b2": np.full(n_out, 0.0)}
    coefs["W1"] = runif_matrix(n_in, n_hidden, rng)
    coefs["W2"] = runif_matrix(n_hidden, n_out, rng)
    return coefs


def forward(params, X):
    logits = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(logits)
    return (linear(hidden, params["W2"], params["b2"]), hidden)


def predict(params, X):
    posterior = softmax(forward(params, X)[0])
    return posterior.argmax(axis=1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, resid_out = softmax_cross_entropy(scores, y)

    resid_hid, slope2, intercept2 = linear_backward(resid_out, hidden, params["W2"])
    resid_hid = sigmoid_backward(resid_hid, hidden)
    slope1 = X.T @ resid_hid
    intercept1 = resid_hid.sum(axis=0)

    return (loss, {"W1": slope1, "W2": slope2, "b1": intercept1, "b2": intercept2})


def sgd_step(params, grads, lr):
    new_coefs = params.copy()
    for coef in sorted(new_coefs):
        new_coefs[coef] = new_coefs[coef] - grads[coef] * lr
    return new_coefs


def train(params, X, y, orders, lr, batch_size):
    n_iter, n_obs = orders.shape
    mean_loss = [None] * n_iter
    for it in range(n_iter):
        batch_loss, batch_n = [], []
        for first in np.arange(0, n_obs, batch_size):
            ids = orders[it][first:][:batch_size]
            value, grads = backward(params, X.take(ids, axis=0), y.take(ids))
            batch_loss.append(value)
            batch_n.append(len(ids))
            params = sgd_step(params, grads, lr)
        # pooled mean, since the last batch is smaller
        mean_loss[it] = np.average(batch_loss, weights=batch_n)
    return (params, mean_loss)


def fit_digits(X, y, rng):
    # standardise the covariates, then put the coefficients back on the raw scale
    xbar = X.mean(axis=0)
    sd = X.std(axis=0, ddof=1) + 0.1
    X_std = (X - xbar) / sd

    index = np.tile(np.arange(len(y)), (30, 1))
    est, _ = train(init_params(64, 40, 10, rng), X_std, y, rng.permuted(index, axis=1), 0.6, 20)

    est["b1"] = est["b1"] - (xbar / sd) @ est["W1"]
    est["W1"] = est["W1"] / sd[:, None]
    return est
