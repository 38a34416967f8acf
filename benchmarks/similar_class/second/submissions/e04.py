import numpy as np

# small stand-ins for the R functions I miss
def rowSums(m): return m.sum(axis = 1)
def colSums(m): return m.sum(axis = 0)
def nrow(m): return m.shape[0]
def ncol(m): return m.shape[1]

def sigmoid(a):
  return(1 / (1 + np.exp(-a)))

def sigmoid_backward(grad_z, z):
  bernoulli_var = z * (1 - z)
  return(grad_z * bernoulli_var)

def linear(X, W, b):
  design = np.column_stack([np.ones(nrow(X)), X])
  beta = np.vstack([b, W])
  return(design @ beta)

def linear_backward(grad_out, X, W):
  return(grad_out @ W.T, X.T @ grad_out, colSums(grad_out))

def softmax(scores):
  odds = np.exp(scores.T - scores.max(axis = 1)).T
  return((odds.T / rowSums(odds)).T)

def softmax_cross_entropy(scores, y):
  p_hat = softmax(scores)
  dummies = np.equal.outer(y, np.arange(ncol(scores)))
  centred = (scores.T - scores.max(axis = 1)).T
  loglik = rowSums(centred * dummies) - np.log(rowSums(np.exp(centred)))
  resid = p_hat - dummies
  return(-np.mean(loglik), resid / nrow(scores))

def init_params(n_in, n_hidden, n_out, rng):
  r = np.sqrt(6 / np.array([n_in + n_hidden, n_hidden + n_out]))
  return(dict(W1 = rng.uniform(-r[0], r[0], n_in * n_hidden).reshape(n_in, n_hidden),
              b1 = np.repeat(0.0, n_hidden),
              W2 = rng.uniform(-r[1], r[1], n_hidden * n_out).reshape(n_hidden, n_out),
              b2 = np.repeat(0.0, n_out)))

def forward(params, X):
  latent = sigmoid(linear(X = X, W = params["W1"], b = params["b1"]))
  eta = linear(X = latent, W = params["W2"], b = params["b2"])
  return(eta, latent)

def predict(params, X):
  return(np.apply_along_axis(np.argmax, 1, forward(params, X)[0]))

def backward(params, X, y):
  fit = forward(params, X)
  dev = softmax_cross_entropy(fit[0], y)
  outer = linear_backward(dev[1], fit[1], params["W2"])
  link = sigmoid_backward(outer[0], fit[1])
  inner = linear_backward(link, X, params["W1"])
  return(dev[0], dict(W1 = inner[1], b1 = inner[2], W2 = outer[1], b2 = outer[2]))

def sgd_step(params, grads, lr):
  return({nm: params[nm] - lr * grads[nm] for nm in params.keys()})

def train(params, X, y, orders, lr, batch_size):
  grp = np.arange(nrow(X)) // batch_size
  trace = np.array([])
  for perm in np.asarray(orders):
    for g in np.unique(grp):
      obs = perm[grp == g]
      res = backward(params, X[obs, ], y[obs])
      params = sgd_step(params, res[1], lr)
    trace = np.append(trace, backward(params, X, y)[0])
  return(params, trace)

def fit_digits(X, y, rng):
  n = nrow(X)
  perms = np.array([rng.choice(n, size = n, replace = False) for rep in range(50)])
  mod = train(params = init_params(ncol(X), 36, len(np.unique(y)), rng),
              X = X, y = y, orders = perms, lr = 0.75, batch_size = 25)
  return(mod[0])
