import numpy as np


def sigmoid(a):
  # inverse logit
  odds = np.exp(np.minimum(a, 500))
  return odds / (1 + odds)


def sigmoid_backward(grad_z, z):
  return grad_z * (z * (1 - z))


def linear(X, W, b):
  return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
  d_x = np.inner(grad_out, W)    # tcrossprod
  d_w = np.dot(X.T, grad_out)    # crossprod
  d_b = np.sum(grad_out, axis=0) # colSums
  return d_x, d_w, d_b


def sweep(m, stat, op):
  return op(m, np.expand_dims(stat(m, axis=1), 1))


def softmax(scores):
  centred = sweep(scores, np.max, np.subtract)
  return sweep(np.exp(centred), np.sum, np.divide)


def softmax_cross_entropy(scores, y):
  n = len(y)
  centred = sweep(scores, np.max, np.subtract)
  obs = (np.arange(n), y)
  ll = centred[obs] - np.log(np.sum(np.exp(centred), axis=1))
  res = softmax(scores)
  res[obs] = res[obs] - 1
  return -np.mean(ll), res / n


def init_params(n_in, n_hidden, n_out, rng):
  r_1 = np.sqrt(6 / (n_in + n_hidden))
  r_2 = np.sqrt(6 / (n_hidden + n_out))
  return {
    "W1": rng.uniform(low=-r_1, high=r_1, size=(n_in, n_hidden)),
    "b1": np.zeros(n_hidden),
    "W2": rng.uniform(low=-r_2, high=r_2, size=(n_hidden, n_out)),
    "b2": np.zeros(n_out)
  }


def forward(params, X):
  hidden = sigmoid(linear(X=X, W=params["W1"], b=params["b1"]))
  scores = linear(X=hidden, W=params["W2"], b=params["b2"])
  return scores, hidden


def predict(params, X):
  scores, _ = forward(params, X)
  y_hat = np.argmax(scores, axis=1)
  return y_hat


def backward(params, X, y):
  scores, hidden = forward(params, X)
  nll, d_scores = softmax_cross_entropy(scores=scores, y=y)
  out = dict.fromkeys(params)
  d_hidden, out["W2"], out["b2"] = linear_backward(grad_out=d_scores, X=hidden, W=params["W2"])
  d_logit = sigmoid_backward(grad_z=d_hidden, z=hidden)
  out["W1"], out["b1"] = linear_backward(grad_out=d_logit, X=X, W=params["W1"])[1:]
  return nll, out


def sgd_step(params, grads, lr):
  updated = {}
  for term in grads:
    updated[term] = params[term] - lr * grads[term]
  return updated


def train(params, X, y, orders, lr, batch_size):
  trace = []
  breaks = list(range(0, len(y), batch_size)) + [len(y)]
  for perm in orders:
    groups = [perm[lo:hi] for lo, hi in zip(breaks[:-1], breaks[1:])]
    for g in groups:
      nll, gr = backward(params, X[g, :], y[g])
      params = sgd_step(params, gr, lr)
    fitted, _ = forward(params, X)
    nll, _ = softmax_cross_entropy(fitted, y)
    trace = trace + [nll]
  return params, trace


def fit_digits(X, y, rng):
  # choose the learning rate on an 80/20 split, then refit to the full sample
  def fit_one(x_sub, y_sub, rate):
    perms = np.argsort(rng.random((30, len(y_sub))), axis=1)
    return train(init_params(64, 32, 10, rng), x_sub, y_sub, perms, rate, 25)[0]

  in_train = rng.permutation(len(y)) < 0.8 * len(y)
  grid = [0.25, 0.5, 1, 2]
  misclass = []
  for rate in grid:
    m = fit_one(X[in_train], y[in_train], rate)
    misclass.append(np.mean(predict(m, X[~in_train]) != y[~in_train]))
  return fit_one(X, y, grid[np.argmin(misclass)])
