import sys
import numpy as np


class Trainer(object):
    """Holds the state of one training run."""

    def __init__(self, params, X, y):
        self.params = params
        self.X = X
        self.y = y
        self.history = []

    def step(self, rows, lr):
        grads = backward(self.params, self.X[rows], self.y[rows])[1]
        self.params = sgd_step(self.params, grads, lr)

    def epoch(self, order, lr, size):
        cursor = 0
        while cursor < len(order):
            self.step(order[cursor:cursor + size], lr)
            cursor += size
        self.history.append(self.loss())

    def loss(self):
        return backward(self.params, self.X, self.y)[0]

    def stalled(self):
        return len(self.history) > 1 and self.history[-1] > self.history[-2]


def sigmoid(a):
    old = np.seterr(over='ignore')
    try:
        return 1.0 / (1.0 + np.exp(-a))
    finally:
        np.seterr(**old)


def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    return np.dot(grad_out, W.T), np.dot(X.T, grad_out), grad_out.sum(0)


def softmax(scores):
    work = np.array(scores, dtype='d')
    work -= work.max(1).reshape((-1, 1))
    work = np.exp(work)
    return work / work.sum(1).reshape((-1, 1))


def softmax_cross_entropy(scores, y):
    count = float(len(y))
    where = (np.arange(len(y)), y)
    running = scores[:, 0]
    for col in range(1, scores.shape[1]):
        running = np.logaddexp(running, scores[:, col])
    delta = softmax(scores)
    delta[where] = delta[where] - 1.0
    return (running - scores[where]).sum() / count, delta / count


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    for tag, dims in ((1, (n_in, n_hidden)), (2, (n_hidden, n_out))):
        scale = pow(6.0 / sum(dims), 0.5)
        params['W{0}'.format(tag)] = rng.uniform(-scale, scale, dims)
        params['b{0}'.format(tag)] = np.zeros(dims[-1], 'd')
    return params


def forward(params, X):
    middle = sigmoid(linear(X, params['W1'], params['b1']))
    top = linear(middle, params['W2'], params['b2'])
    return top, middle


def predict(params, X):
    return forward(params, X)[0].argmax(1)


def backward(params, X, y):
    top, middle = forward(params, X)
    loss, err_top = softmax_cross_entropy(top, y)
    err_mid, w_top, b_top = linear_backward(err_top, middle, params['W2'])
    err_mid = sigmoid_backward(err_mid, middle)
    w_mid, b_mid = linear_backward(err_mid, X, params['W1'])[1:3]
    return loss, {'W1': w_mid, 'b1': b_mid, 'W2': w_top, 'b2': b_top}


def sgd_step(params, grads, lr):
    return dict([(k, v - lr * grads[k]) for k, v in params.items()])


def train(params, X, y, orders, lr, batch_size):
    run = Trainer(params, X, y)
    for order in orders:
        run.epoch(order, lr, batch_size)
    return run.params, run.history


def fit_digits(X, y, rng):
    run = Trainer(init_params(64, 44, 10, rng), X, y)
    lr = 1.0
    while len(run.history) < 60:
        run.epoch(rng.permutation(len(y)), lr, 20)
        lr *= 0.75 if run.stalled() else 1.03  # bold driver
    return run.params


if __name__ == '__main__':
    from course_data import load_digits
    data, labels = load_digits()
    net = fit_digits(data[300:], labels[300:], np.random.default_rng(7))
    sys.stdout.write('%d of 300\n' % (predict(net, data[:300]) == labels[:300]).sum())
