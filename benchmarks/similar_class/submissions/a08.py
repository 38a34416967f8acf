import numpy as np
from numpy import exp, log, sqrt, zeros


def sigmoid(a):
  return exp(-np.logaddexp(0, -a))


def sigmoid_backward(grad_z, z):
  # dL/da = dL/dz dz/da
  return grad_z * z * (1 - z)


def linear(X, W, b):
  return np.einsum('nd,dm->nm', X, W) + b


def linear_backward(grad_out, X, W):
  G = grad_out
  dX = np.einsum('nm,dm->nd', G, W)
  dW = np.einsum('nd,nm->dm', X, G)
  db = np.einsum('nm->m', G)
  return dX, dW, db


def softmax(scores):
  c = scores.max(axis=1, keepdims=True)
  E = exp(scores - c)
  return E / E.sum(axis=1, keepdims=True)


def softmax_cross_entropy(scores, y):
  N, K = scores.shape
  T = zeros((N, K))
  T[range(N), y] = 1
  # L = 1/N sum_n (log Z_n - s_{n,y_n})
  logZ = np.logaddexp.reduce(scores, axis=1)
  L = (logZ.sum() - np.einsum('nk,nk', T, scores)) / N
  P = softmax(scores)
  return L, (P - T) / N


def init_params(n_in, n_hidden, n_out, rng):
  D, M, K = n_in, n_hidden, n_out
  r_1, r_2 = sqrt(6 / (D + M)), sqrt(6 / (M + K))
  return {'W1': rng.uniform(-r_1, r_1, [D, M]), 'b1': zeros(M),
          'W2': rng.uniform(-r_2, r_2, [M, K]), 'b2': zeros(K)}


def forward(params, X):
  Z = sigmoid(linear(X, params['W1'], params['b1']))
  S = linear(Z, params['W2'], params['b2'])
  return S, Z


def predict(params, X):
  S, _ = forward(params, X)
  return S.argmax(axis=1)


def backward(params, X, y):
  S, Z = forward(params, X)
  L, dS = softmax_cross_entropy(S, y)
  dA = (dS @ params['W2'].T) * Z * (1 - Z)
  return L, {'W1': X.T @ dA, 'b1': dA.sum(axis=0),
             'W2': Z.T @ dS, 'b2': dS.sum(axis=0)}


def sgd_step(params, grads, lr):
  for theta in params:
    params[theta] -= lr * grads[theta]
  return params


def train(params, X, y, orders, lr, batch_size):
  E, N = np.shape(orders)
  which = np.arange(N) // batch_size  # position -> batch number
  L = zeros(E)
  for e, pi in enumerate(orders):
    for j in range(which[-1] + 1):
      I = pi[which == j]
      _, nabla = backward(params, X[I], y[I])
      sgd_step(params, nabla, lr)
    L[e], _ = softmax_cross_entropy(forward(params, X)[0], y)
  return params, L


def fit_digits(X, y, rng):
  N, D = X.shape
  theta = init_params(D, 48, 10, rng)
  for t in range(45):
    eta = 2 / sqrt(1 + t / 4)
    theta, _ = train(theta, X, y, rng.permutation(N)[None], eta, 20)
  return theta
