import sys
import numpy as np


class Session(object):
    def __init__(self, params, X, y):
        self.params = params
        self.X = X
        self.y = y
        self.losses = []

    def step(self, batch, lr):
        grads = backward(self.params, self.X[batch], self.y[batch])[1]
        self.params = sgd_step(self.params, grads, lr)

    def epoch(self, order, lr, size):
        pos = 0
        while pos < len(order):
            self.step(order[pos:pos + size], lr)
            pos += size
        self.losses.append(self.loss())

    def loss(self):
        return backward(self.params, self.X, self.y)[0]

    def got_worse(self):
        return len(self.losses) > 1 and self.losses[-1] > self.losses[-2]


def sigmoid(a):
    saved = np.seterr(over='ignore')
    try:
        return 1.0 / (1.0 + np.exp(-a))
    finally:
        np.seterr(**saved)


def sigmoid_backward(grad_z, z):
    return z * (1.0 - z) * grad_z


def linear(X, W, b):
    return np.dot(X, W) + b


def linear_backward(grad_out, X, W):
    return np.dot(grad_out, W.T), np.dot(X.T, grad_out), grad_out.sum(0)


def softmax(scores):
    e = np.array(scores, dtype='d')
    e -= e.max(1).reshape((-1, 1))
    e = np.exp(e)
    return e / e.sum(1).reshape((-1, 1))


def softmax_cross_entropy(scores, y):
    n = float(len(y))
    true_cells = (np.arange(len(y)), y)
    log_sum = scores[:, 0]
    for k in range(1, scores.shape[1]):
        log_sum = np.logaddexp(log_sum, scores[:, k])
    grad = softmax(scores)
    grad[true_cells] = grad[true_cells] - 1.0
    return (log_sum - scores[true_cells]).sum() / n, grad / n


def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    for layer, shape in ((1, (n_in, n_hidden)), (2, (n_hidden, n_out))):
        r = pow(6.0 / sum(shape), 0.5)
        params['W{0}'.format(layer)] = rng.uniform(-r, r, shape)
        params['b{0}'.format(layer)] = np.zeros(shape[-1], 'd')
    return params


def forward(params, X):
    hidden = sigmoid(linear(X, params['W1'], params['b1']))
    scores = linear(hidden, params['W2'], params['b2'])
    return scores, hidden


def predict(params, X):
    return forward(params, X)[0].argmax(1)


def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, d_scores = softmax_cross_entropy(scores, y)
    d_hidden, dW2, db2 = linear_backward(d_scores, hidden, params['W2'])
    d_hidden = sigmoid_backward(d_hidden, hidden)
    dW1, db1 = linear_backward(d_hidden, X, params['W1'])[1:3]
    return loss, {'W1': dW1, 'b1': db1, 'W2': dW2, 'b2': db2}


def sgd_step(params, grads, lr):
    return dict([(k, v - lr * grads[k]) for k, v in params.items()])


def train(params, X, y, orders, lr, batch_size):
    session = Session(params, X, y)
    for order in orders:
        session.epoch(order, lr, batch_size)
    return session.params, session.losses


def fit_digits(X, y, rng):
    session = Session(init_params(64, 44, 10, rng), X, y)
    lr = 1.0
    while len(session.losses) < 60:
        session.epoch(rng.permutation(len(y)), lr, 20)
        lr *= 0.75 if session.got_worse() else 1.03
    return session.params


if __name__ == '__main__':
    from course_data import load_digits
    data, labels = load_digits()
    net = fit_digits(data[300:], labels[300:], np.random.default_rng(7))
    sys.stdout.write('%d of 300\n' % (predict(net, data[:300]) == labels[:300]).sum())
