'''
Assignment: neural network
Status: all public checks tried
'''
import numpy as np


class Settings:
    hidden = 60
    epochs = 35
    batch = 30
    rate = 0.6


def sigmoid(a):
    ''' squashes into (0, 1) '''
    e_term = np.exp(-np.maximum(a, -700))
    return 1 / (e_term + 1)


def sigmoid_backward(grad_z, z):
    ''' gradient through the squash '''
    return (1 - z) * z * grad_z


def linear(X, W, b):
    ''' XW + b '''
    return b + np.matmul(X, W)


def linear_backward(grad_out, X, W):
    ''' three gradients '''
    wrt_x = np.matmul(grad_out, W.T)
    wrt_w = np.matmul(X.T, grad_out)
    wrt_b = np.add.reduce(grad_out)
    return wrt_x, wrt_w, wrt_b


def logsumexp(vec):
    ''' for one row only '''
    peak = vec.max()
    return peak + np.log(np.exp(vec - peak).sum())


def softmax(scores):
    ''' row by row '''
    return np.vstack([np.exp(vec - logsumexp(vec)) for vec in scores])


def one_hot(labels, width):
    return np.array([[1.0 if k == lab else 0.0 for k in range(width)] for lab in labels])


def softmax_cross_entropy(scores, y):
    ''' loss and gradient '''
    height, width = scores.shape
    penalties = [logsumexp(vec) - vec[lab] for vec, lab in zip(scores, y)]
    miss = softmax(scores) - one_hot(y, width)
    return sum(penalties) / height, miss / height


def init_params(n_in, n_hidden, n_out, rng):
    ''' random weights, zero biases '''
    def draw(shape):
        edge = np.sqrt(6) / np.sqrt(shape[0] + shape[1])
        return rng.uniform(-edge, edge, shape)

    names = ['W1', 'b1', 'W2', 'b2']
    values = [draw((n_in, n_hidden)), np.full(n_hidden, 0.0), draw((n_hidden, n_out)), np.full(n_out, 0.0)]
    return {n: v for n, v in zip(names, values)}


def forward(params, X):
    ''' input -> hidden -> output '''
    middle = sigmoid(linear(X, params['W1'], params['b1']))
    final = linear(middle, params['W2'], params['b2'])
    return final, middle


def predict(params, X):
    ''' best class '''
    final, _ = forward(params, X)
    return np.array(list(map(np.argmax, final)))


def backward(params, X, y):
    ''' backprop '''
    final, middle = forward(params, X)
    error, wrt_final = softmax_cross_entropy(final, y)
    wrt_middle, wrt_w2, wrt_b2 = linear_backward(wrt_final, middle, params['W2'])
    _, wrt_w1, wrt_b1 = linear_backward(
        sigmoid_backward(wrt_middle, middle), X, params['W1'])
    names = ['W1', 'b1', 'W2', 'b2']
    values = [wrt_w1, wrt_b1, wrt_w2, wrt_b2]
    return error, {n: v for n, v in zip(names, values)}


def sgd_step(params, grads, lr):
    ''' one step downhill '''
    return {n: params[n] - lr * grads[n] for n in sorted(params)}


def train(params, X, y, orders, lr, batch_size):
    ''' recursive over the epochs '''
    if len(orders) == 0:
        return params, []
    today = orders[0]
    for mark in range(0, len(today), batch_size):
        group = today[mark:mark + batch_size]
        params = sgd_step(params, backward(params, X[group], y[group])[1], lr)
    error, _ = softmax_cross_entropy(forward(params, X)[0], y)
    params, later = train(params, X, y, orders[1:], lr, batch_size)
    return params, [error] + later


def fit_digits(X, y, rng):
    ''' see Settings at the top '''
    usable = len(X) - len(X) % Settings.batch  # no short batch
    plan = [rng.permutation(len(X))[:usable] for _ in range(Settings.epochs)]
    blank = init_params(len(X[0]), Settings.hidden, len(set(y)), rng)
    learned, _ = train(blank, X, y, plan, Settings.rate, Settings.batch)
    return learned
