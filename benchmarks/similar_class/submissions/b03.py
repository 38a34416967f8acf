import numpy as np

## helpers that I miss from R ------------------------------

def nrow(m):
    return m.shape[0]

def ncol(m):
    return m.shape[1]

def row_sums(m):
    return m.sum(axis = 1).reshape(-1, 1)

def model_matrix(y, levels):
    return np.equal.outer(y, np.arange(levels)).astype(float)

## Q1 ------------------------------------------------------

def sigmoid(a):
    return(1 / (1 + np.exp(-a)))   # plogis

def sigmoid_backward(grad_z, z):
    bernoulli_var = z * (1 - z)
    return(grad_z * bernoulli_var)

## Q2 ------------------------------------------------------

def linear(X, W, b):
    design = np.column_stack((np.ones(nrow(X)), X))
    beta = np.vstack((b, W))
    return(design @ beta)

def linear_backward(grad_out, X, W):
    design = np.column_stack((np.ones(nrow(X)), X))
    grad_beta = design.T @ grad_out
    return(grad_out @ W.T, grad_beta[1:, ], grad_beta[0, ])

## Q3 ------------------------------------------------------

def softmax(scores):
    odds = np.exp(scores - scores.max(axis = 1).reshape(-1, 1))
    return(odds / row_sums(odds))

def softmax_cross_entropy(scores, y):
    y_dummy = model_matrix(y, ncol(scores))
    p_hat = softmax(scores)
    loglik = np.sum(y_dummy * np.log(p_hat + 1e-300))
    resid = y_dummy - p_hat
    return(-loglik / nrow(scores), -resid / nrow(scores))

## Q4 ------------------------------------------------------

def init_params(n_in, n_hidden, n_out, rng):
    lim = np.sqrt(6 / np.array([n_in + n_hidden, n_hidden + n_out]))
    return(dict(W1 = rng.uniform(-lim[0], lim[0], n_in * n_hidden).reshape(n_in, n_hidden),
                b1 = np.repeat(0.0, n_hidden),
                W2 = rng.uniform(-lim[1], lim[1], n_hidden * n_out).reshape(n_hidden, n_out),
                b2 = np.repeat(0.0, n_out)))

def forward(params, X):
    latent = sigmoid(linear(X, params["W1"], params["b1"]))
    eta = linear(latent, params["W2"], params["b2"])
    return(eta, latent)

def predict(params, X):
    eta = forward(params, X)[0]
    return(np.apply_along_axis(np.argmax, 1, eta))

## Q5 ------------------------------------------------------

def backward(params, X, y):
    fit = forward(params, X)
    nll = softmax_cross_entropy(fit[0], y)
    outer = linear_backward(nll[1], fit[1], params["W2"])
    inner = linear_backward(sigmoid_backward(outer[0], fit[1]), X, params["W1"])
    return(nll[0], dict(W1 = inner[1], b1 = inner[2], W2 = outer[1], b2 = outer[2]))

## Q6 ------------------------------------------------------

def sgd_step(params, grads, lr):
    for name in params.keys():
        params[name] = params[name] - lr * grads[name]
    return(params)

def train(params, X, y, orders, lr, batch_size):
    fold = np.arange(ncol(orders)) // batch_size
    dev = np.repeat(np.nan, nrow(orders))
    for i in range(nrow(orders)):
        for f in np.unique(fold):
            keep = orders[i, fold == f]
            score = backward(params, X[keep, ], y[keep])[1]
            params = sgd_step(params, score, lr)
        dev[i] = softmax_cross_entropy(forward(params, X)[0], y)[0]
    return(params, dev)

## Q7 ------------------------------------------------------

def fit_digits(X, y, rng):
    n = nrow(X)
    samples = np.array([rng.choice(n, size = n, replace = False) for rep in range(50)])
    start = init_params(ncol(X), 30, len(np.unique(y)), rng)
    mod = train(start, X, y, samples, lr = 1, batch_size = 50)
    return(mod[0])
