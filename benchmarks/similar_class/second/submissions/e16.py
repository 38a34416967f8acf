import numpy as np


def sigmoid(a):
    # inverse logit
    p = 1 / (1 + np.exp(-a))
    return p


def sigmoid_backward(grad_z, z):
    q = 1 - z
    return grad_z * z * q


def linear(X, W, b):
    lin_pred = X @ W
    lin_pred = lin_pred + b
    return lin_pred


def linear_backward(grad_out, X, W):
    d_intercept = np.apply_along_axis(np.sum, 0, grad_out)
    d_coef = X.T @ grad_out
    d_data = grad_out @ W.T
    return d_data, d_coef, d_intercept


def logsumexp(v):
    return v.max() + np.log(np.sum(np.exp(v - v.max())))


def softmax(scores):
    return np.array([np.exp(s - logsumexp(s)) for s in scores])


def softmax_cross_entropy(scores, y):
    n_obs, n_levels = scores.shape
    ll = [s[k] - logsumexp(s) for s, k in zip(scores, y)]
    indicator = np.column_stack([np.where(y == k, 1, 0) for k in range(n_levels)])
    score_fn = indicator - softmax(scores)
    return -sum(ll) / n_obs, -score_fn / n_obs


def runif_matrix(n_row, n_col, rng):
    upper = np.sqrt(6 / (n_row + n_col))
    lower = -upper
    draws = rng.uniform(lower, upper, size=n_row * n_col)
    return np.reshape(draws, (n_row, n_col), order="F")


def init_params(n_in, n_hidden, n_out, rng):
    out = {"W1": runif_matrix(n_in, n_hidden, rng),
           "W2": runif_matrix(n_hidden, n_out, rng),
           "b1": np.full(n_hidden, 0.0),
           "b2": np.full(n_out, 0.0)}
    return out


def forward(params, X):
    lp_hidden = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(lp_hidden)
    lp_output = linear(hidden, params["W2"], params["b2"])
    return lp_output, hidden


def predict(params, X):
    lp_output, hidden = forward(params, X)
    y_hat = [np.argmax(obs) for obs in lp_output]
    return np.array(y_hat)


def backward(params, X, y):
    lp_output, hidden = forward(params, X)
    nll, d_output = softmax_cross_entropy(lp_output, y)
    stage2 = linear_backward(grad_out=d_output, X=hidden, W=params["W2"])
    d_hidden = sigmoid_backward(grad_z=stage2[0], z=hidden)
    stage1 = linear_backward(grad_out=d_hidden, X=X, W=params["W1"])
    out = {}
    out["W1"] = stage1[1]
    out["W2"] = stage2[1]
    out["b1"] = stage1[2]
    out["b2"] = stage2[2]
    return nll, out


def sgd_step(params, grads, lr):
    names = sorted(params)
    estimates = [params[i] - lr * grads[i] for i in names]
    return dict(zip(names, estimates))


def train(params, X, y, orders, lr, batch_size):
    nll_by_epoch = []
    for ids in orders:
        batch_list = [ids[i:(i + batch_size)] for i in range(0, len(ids), batch_size)]
        for subset in batch_list:
            nll, gradient = backward(params, X[subset], y[subset])
            params = sgd_step(params, gradient, lr)
        nll, gradient = backward(params, X, y)
        nll_by_epoch = nll_by_epoch + [nll]
    return params, nll_by_epoch


def fit_digits(X, y, rng):
    # pick the rate on an 80/20 split, then refit on everything
    def fit_one(X_fit, y_fit, rate, n_iter):
        shuffles = [rng.permutation(len(y_fit)) for i in range(n_iter)]
        return train(init_params(64, 30, 10, rng), X_fit, y_fit, shuffles, rate, 25)[0]

    in_train = rng.random(len(y)) < 0.8
    grid = [0.3, 0.7, 1.5]
    accuracy = []
    for rate in grid:
        m = fit_one(X[in_train], y[in_train], rate, 8)
        accuracy.append(np.mean(predict(m, X[~in_train]) == y[~in_train]))
    return fit_one(X, y, grid[np.argmax(accuracy)], 30)
