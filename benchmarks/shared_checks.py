"""The checks that every tool runs, worth one point each. They use nothing but numpy."""

import numpy as np


def assert_close(actual, expected, rtol=1e-7, atol=0.0):
    """Not from numpy.testing, whose import would slow only the tools that start a process for each student."""
    assert np.shape(actual) == np.shape(expected)
    assert np.allclose(actual, expected, rtol=rtol, atol=atol)


def draw(*shapes):
    rng = np.random.RandomState(0)
    return [rng.normal(size=shape) for shape in shapes]


def network(D, M, K):
    return dict(zip(("W1", "b1", "W2", "b2"), (w / 4 for w in draw((D, M), (M,), (M, K), (K,)))))


def assert_slope(f, x, claimed):
    numeric = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        step = np.zeros_like(x)
        step[index] = 1e-6
        numeric[index] = (f(x + step) - f(x - step)) / 2e-6
    assert_close(claimed, numeric, rtol=1e-5, atol=1e-8)


def sigmoid_values(student):
    [a] = draw((3, 5))
    assert_close(student.sigmoid(a), 1 / (1 + np.exp(-a)))


def sigmoid_extremes(student):
    assert_close(student.sigmoid(np.array([-1000.0, 1000.0])), [0, 1], atol=1e-12)


def sigmoid_gradient(student):
    a, up = draw((2, 3), (2, 3))
    assert_slope(lambda a: (up * student.sigmoid(a)).sum(), a, student.sigmoid_backward(up, student.sigmoid(a)))


def linear_values(student):
    X, W, b = draw((4, 3), (3, 5), (5,))
    assert_close(student.linear(X, W, b), np.einsum("nd,dm->nm", X, W) + b)


def linear_gradient(student):
    X, W, b, up = draw((4, 3), (3, 2), (2,), (4, 2))
    assert_slope(lambda W: (up * student.linear(X, W, b)).sum(), W, student.linear_backward(up, X, W)[1])


def softmax_values(student):
    assert_close(student.softmax(np.log([[1.0, 1, 2], [1, 3, 4]])), [[0.25, 0.25, 0.5], [0.125, 0.375, 0.5]])


def softmax_extremes(student):
    assert_close(student.softmax(np.array([[1000.0, 1000.0, -1000.0]])), [[0.5, 0.5, 0]], atol=1e-12)


def softmax_gradient(student):
    [scores], y = draw((2, 3)), np.array([2, 0])
    assert_slope(lambda s: student.softmax_cross_entropy(s, y)[0], scores, student.softmax_cross_entropy(scores, y)[1])


def forward_values(student):
    params, [X] = network(3, 4, 2), draw((5, 3))
    hidden = 1 / (1 + np.exp(-(X.dot(params["W1"]) + params["b1"])))
    assert_close(student.forward(params, X)[0], hidden.dot(params["W2"]) + params["b2"])


def backward_gradient(student):
    params, [X], y = network(3, 2, 4), draw((5, 3)), np.arange(5) % 4
    claimed = student.backward(params, X, y)[1]["W1"]
    assert_slope(lambda W: student.backward({**params, "W1": W}, X, y)[0], params["W1"], claimed)


def clusters():
    noise, centres = draw((1300, 64), (10, 64))
    y = np.arange(1300) % 10
    return (centres[y] + 2 * noise) / 8, y


def sgd_curve(student):
    X, y = clusters()
    _, losses = student.train(network(64, 32, 10), X, y, np.tile(np.arange(1300), (8, 1)), 0.5, 25)
    assert (np.diff(losses) < 0).all()


def digits_accuracy(student):
    X, y = clusters()
    params = student.fit_digits(X[:1000], y[:1000], np.random.default_rng(0))
    assert np.mean(student.predict(params, X[1000:]) == y[1000:]) > 0.9


def dense_values(student):
    X, W, b = draw((4, 3), (3, 5), (5,))
    assert_close(student.Linear(W, b).forward(X), np.einsum("nd,dm->nm", X, W) + b)


def dense_gradient(student):
    X, W, b, up = draw((4, 3), (3, 2), (2,), (4, 2))
    layer = student.Linear(W, b)
    layer.forward(X)
    layer.backward(up)
    assert_slope(lambda W: (up * student.Linear(W, b).forward(X)).sum(), W, layer.grad_W)


def dense_step(student):
    X, W, b, up = draw((4, 3), (3, 2), (2,), (4, 2))
    layer = student.Linear(W.copy(), b.copy())
    layer.forward(X)
    layer.backward(up)
    layer.step(0.1)
    assert_close(layer.W, W - 0.1 * X.T.dot(up))


def activation_values(student):
    [a] = draw((3, 5))
    assert_close(student.Sigmoid().forward(a), 1 / (1 + np.exp(-a)))


def activation_gradient(student):
    (a, up), layer = draw((2, 3), (2, 3)), student.Sigmoid()
    layer.forward(a)
    assert_slope(lambda a: (up * layer.forward(a)).sum(), a, layer.backward(up))


def loss_values(student):
    assert_close(student.CrossEntropy().forward(np.log([[1.0, 1, 2], [1, 3, 4]]), np.array([0, 2])), np.log(8) / 2)


def loss_extremes(student):
    assert_close(student.CrossEntropy().forward(np.array([[1000.0, 1000.0, -1000.0]]), np.array([0])), np.log(2))


def loss_gradient(student):
    [scores], y, loss = draw((2, 3)), np.array([2, 0]), student.CrossEntropy()
    loss.forward(scores, y)
    assert_slope(lambda scores: loss.forward(scores, y), scores, loss.backward())


def network_values(student):
    params, [X] = network(3, 4, 2), draw((5, 3))
    hidden = 1 / (1 + np.exp(-(X.dot(params["W1"]) + params["b1"])))
    assert_close(student.Network(**params).forward(X), hidden.dot(params["W2"]) + params["b2"])


def network_gradient(student):
    net, (X, up) = student.Network(**network(3, 2, 4)), draw((2, 3), (2, 4))
    net.forward(X)
    assert_slope(lambda X: (up * net.forward(X)).sum(), X, net.backward(up))


LIGHT = [
    *(sigmoid_values, sigmoid_extremes, sigmoid_gradient, linear_values, linear_gradient),
    *(softmax_values, softmax_extremes, softmax_gradient, forward_values, backward_gradient),
]
FULL = [*LIGHT, sgd_curve, digits_accuracy]
CLASSES = [
    *(dense_values, dense_gradient, dense_step, activation_values, activation_gradient),
    *(loss_values, loss_extremes, loss_gradient, network_values, network_gradient),
]
