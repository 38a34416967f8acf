import numpy as np
import copy

# Notation from my GLM module: mu = fitted mean, U = score vector.

def sigmoid(a):
    return np.divide(1, 1 + np.exp(np.negative(a)))

def sigmoid_backward(grad_z, z):
    return grad_z * (z - np.square(z))

def linear(X, W, b):
    fitted = np.matmul(X, W)
    return fitted + b.reshape(1, len(b))

def linear_backward(grad_out, X, W):
    results = [np.matmul(grad_out, W.T),
               np.matmul(X.T, grad_out),
               np.array([column.sum() for column in grad_out.T])]
    return tuple(results)

def softmax(scores):
    def one_row(s):
        w = np.exp(s - np.max(s))
        return w / np.sum(w)
    return np.apply_along_axis(one_row, 1, scores)

def softmax_cross_entropy(scores, y):
    n, k = scores.shape
    # use the observed class as baseline, so that -log(mu) = log sum exp(contrasts)
    baseline = np.array([scores[i, y[i]] for i in range(n)])
    contrasts = scores - baseline.reshape(n, 1)
    m = np.max(contrasts, axis=1)
    contributions = m + np.log(np.sum(np.exp(contrasts - m.reshape(n, 1)), axis=1))
    counts = np.array([np.bincount([obs], minlength=k) for obs in y])
    mu = softmax(scores)
    U = (counts - mu) / n
    return np.mean(contributions), -U

def init_params(n_in, n_hidden, n_out, rng):
    # U(-r, r) has variance r^2 / 3
    var1 = 2 / (n_in + n_hidden)
    var2 = 2 / (n_hidden + n_out)
    values = [rng.normal(0, np.sqrt(var1), (n_in, n_hidden)), np.zeros(n_hidden),
              rng.normal(0, np.sqrt(var2), (n_hidden, n_out)), np.zeros(n_out)]
    names = ['W1', 'b1', 'W2', 'b2']
    return dict(zip(names, values))

def forward(params, X):
    eta1 = linear(X, params['W1'], params['b1'])
    mu1 = sigmoid(eta1)
    eta2 = linear(mu1, params['W2'], params['b2'])
    return eta2, mu1

def predict(params, X):
    eta2, mu1 = forward(params, X)
    return np.argmax(eta2, axis=1)

def objective(params, X, y):
    eta2, mu1 = forward(params, X)
    return softmax_cross_entropy(eta2, y) + (mu1,)

def backward(params, X, y):
    value, d_eta2, mu1 = objective(params, X, y)
    gradient = copy.deepcopy(params)
    temp = linear_backward(d_eta2, mu1, params['W2'])
    gradient['W2'], gradient['b2'] = temp[1], temp[2]
    d_eta1 = sigmoid_backward(temp[0], mu1)
    temp = linear_backward(d_eta1, X, params['W1'])
    gradient['W1'], gradient['b1'] = temp[1], temp[2]
    return value, gradient

def sgd_step(params, grads, lr):
    proposal = copy.deepcopy(params)
    for j in proposal:
        proposal[j] -= lr * grads[j]
    return proposal

def train(params, X, y, orders, lr, batch_size):
    current = params
    history = []
    for t in range(len(orders)):
        remaining = list(orders[t])
        while remaining != []:
            sample = remaining[:batch_size]
            del remaining[:batch_size]
            gradient = backward(current, X[sample, :], y[sample])[1]
            current = sgd_step(current, gradient, lr)
        history.append(objective(current, X, y)[0])
    return current, np.asarray(history)

def fit_digits(X, y, rng):
    # stratified samples (3 of every digit) with a ridge penalty
    strata = [np.flatnonzero(y == digit) for digit in range(10)]
    ridge = 0.0002
    estimate = init_params(64, 32, 10, rng)
    for t in range(1500):
        sample = np.concatenate([rng.choice(s, 3) for s in strata])
        gradient = backward(estimate, X[sample, :], y[sample])[1]
        gradient['W1'] += ridge * estimate['W1']
        gradient['W2'] += ridge * estimate['W2']
        estimate = sgd_step(estimate, gradient, 1.0 if t < 1200 else 0.25)
    return estimate
