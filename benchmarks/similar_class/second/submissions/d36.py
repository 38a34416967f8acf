import numpy as np


def batch_stream(data, labels, sequence, step):
    for begin in range(0, len(sequence), step):
        chosen = sequence[begin:begin + step]
        yield data[chosen], labels[chosen]

def sigmoid(a):
    softplus = np.logaddexp(0, -a)
    return np.exp(-softplus)

def sigmoid_backward(grad_z, z):
    return (1 - z) * z * grad_z

def linear(X, W, b):
    return np.dot(X, W) + b

def linear_backward(grad_out, X, W):
    gX = np.dot(grad_out, W.T)
    gW = np.dot(X.T, grad_out)
    gb = np.sum(grad_out, axis=0)
    return gX, gW, gb

def softmax(scores):
    return np.exp(logprob(scores))

def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    lp = logprob(scores)
    hot = np.eye(K)[y]
    g = (np.exp(lp) - hot) / N
    return float(-np.sum(lp * hot) / N), g

def logprob(s):
    # take off the max so nothing overflows
    s0 = s - s.max(axis=-1, keepdims=True)
    return s0 - np.log(np.exp(s0).sum(axis=-1, keepdims=True))

def rand_weights(rng, rows, cols):
    r = np.sqrt(6 / (rows + cols))
    return rng.uniform(-r, r, (rows, cols))

def init_params(n_in, n_hidden, n_out, rng):
    return {'W1': rand_weights(rng, n_in, n_hidden), 'W2': rand_weights(rng, n_hidden, n_out),
            'b1': np.zeros(n_hidden), 'b2': np.zeros(n_out)}

def forward(params, X):
    Z = sigmoid(linear(X, params['W1'], params['b1']))
    S = linear(Z, params['W2'], params['b2'])
    return S, Z

def predict(params, X):
    return forward(params, X)[0].argmax(axis=-1)

def backward(params, X, y):
    out = dict()
    S, Z = forward(params, X)
    L, g = softmax_cross_entropy(S, y)
    g, out['W2'], out['b2'] = linear_backward(g, Z, params['W2'])   # layer 2
    g = sigmoid_backward(g, Z)
    _, out['W1'], out['b1'] = linear_backward(g, X, params['W1'])   # layer 1
    return L, out

def sgd_step(params, grads, lr):
    new = {}
    for k, w in params.items():
        new[k] = w - lr * grads[k]
    return new

def evaluate(net, data, labels):
    S = forward(net, data)[0]
    return softmax_cross_entropy(S, labels)[0]

def train(params, X, y, orders, lr, batch_size):
    per_epoch = []
    for sequence in orders:
        for pair in batch_stream(X, y, sequence, batch_size):
            g = backward(params, *pair)[1]
            params = sgd_step(params, g, lr)
        per_epoch.append(evaluate(params, X, y))
    return params, per_epoch

def fit_digits(X, y, rng):
    N, D = X.shape
    net = init_params(D, 90, 10, rng)
    # start fast, finish slow
    for rate, count in [(1.4, 30), (0.5, 15), (0.1, 10)]:
        perms = np.stack([rng.permutation(N) for i in range(count)])
        net, _ = train(net, X, y, perms, rate, 32)
    return net
