import numpy as np

# ported from my matlab prototype


def sigmoid(a):
    z = np.divide(1., np.add(1., np.exp(np.negative(a))))
    return z


def sigmoid_backward(grad_z, z):
    grad_a = np.multiply(grad_z, np.multiply(z, np.ones(np.shape(z)) - z))
    return grad_a


def linear(X, W, b):
    N = np.size(X, 0)
    out = np.dot(X, W) + np.tile(b, (N, 1))
    return out


def linear_backward(grad_out, X, W):
    N = np.size(X, 0)
    grad_X = np.dot(grad_out, W.T)
    grad_W = np.dot(X.T, grad_out)
    grad_b = np.dot(np.ones(N), grad_out)
    return (grad_X, grad_W, grad_b)


def softmax(scores):
    K = np.size(scores, 1)
    C = np.outer(np.amax(scores, 1), np.ones(K))
    E = np.exp(scores - C)
    P = np.divide(E, np.dot(E, np.ones((K, K))))
    return P


def softmax_cross_entropy(scores, y):
    (N, K) = np.shape(scores)
    T = np.zeros((N, K))
    for ii in range(0, N):
        T[ii, y[ii]] = 1
    C = np.outer(np.amax(scores, 1), np.ones(K))
    logP = scores - C - np.log(np.dot(np.exp(scores - C), np.ones((K, K))))
    J = -(1 / N) * np.trace(np.dot(T.T, logP))
    dJ = (1 / N) * (softmax(scores) - T)
    return (J, dJ)


def init_params(n_in, n_hidden, n_out, rng):
    eps1 = np.sqrt(6) / np.sqrt(n_in + n_hidden)
    eps2 = np.sqrt(6) / np.sqrt(n_hidden + n_out)
    params = dict()
    params['W1'] = rng.random((n_in, n_hidden)) * 2 * eps1 - eps1
    params['b1'] = np.zeros((n_hidden,))
    params['W2'] = rng.random((n_hidden, n_out)) * 2 * eps2 - eps2
    params['b2'] = np.zeros((n_out,))
    return params


def forward(params, X):
    z2 = linear(X, params['W1'], params['b1'])
    a2 = sigmoid(z2)
    z3 = linear(a2, params['W2'], params['b2'])
    return (z3, a2)


def predict(params, X):
    (z3, a2) = forward(params, X)
    p = np.argmax(z3, 1)
    return p


def backward(params, X, y):
    (z3, a2) = forward(params, X)
    (J, delta3) = softmax_cross_entropy(z3, y)
    delta2 = sigmoid_backward(np.dot(delta3, params['W2'].T), a2)
    grads = dict()
    grads['W1'] = np.dot(X.T, delta2)
    grads['b1'] = np.sum(delta2, 0)
    grads['W2'] = np.dot(a2.T, delta3)
    grads['b2'] = np.sum(delta3, 0)
    return (J, grads)


def sgd_step(params, grads, lr):
    for field in list(params):
        params[field] = np.subtract(params[field], np.multiply(lr, grads[field]))
    return params


def train(params, X, y, orders, lr, batch_size):
    (n_iter, N) = np.shape(orders)
    J_hist = np.zeros(n_iter)
    for kk in range(0, n_iter):
        for i1 in np.arange(0, N, batch_size):
            i2 = min(i1 + batch_size, N)
            ind = orders[kk, i1:i2]
            (J, grads) = backward(params, X[ind, :], y[ind])
            params = sgd_step(params, grads, lr)
        (J_hist[kk], grads) = backward(params, X, y)
    return (params, J_hist)


def fit_digits(X, y, rng):
    (N, D) = np.shape(X)
    alpha = 0.9
    n_iter = 50
    orders = rng.permuted(np.tile(np.arange(N), (n_iter, 1)), axis=1)
    params0 = init_params(D, 25, 10, rng)
    (params, J_hist) = train(params0, X, y, orders, alpha, 50)
    return params


def demo():
    """Train your network on 1,000 digits, test it on the other 300, and draw what it learned."""
    import course_data
    import course_plots

    course_plots.explain_unwritten_code()
    X, y = course_data.load_digits()
    X_test, y_test = X[1000:], y[1000:]
    model = fit_digits(X[:1000], y[:1000], np.random.default_rng(0))
    predicted = np.asarray(predict(model, X_test))
    wrong = predicted != y_test
    print(f"Accuracy on {len(y_test)} unseen digits: {1 - wrong.mean():.1%}")

    # A small experiment on 200 digits: one starting point, three learning rates.
    in_file_order = np.tile(np.arange(200), (20, 1))
    curves = {}
    for rate in (0.05, 0.5, 15):
        start = init_params(64, 8, 10, np.random.default_rng(0))
        _, curves[f"lr = {rate}"] = train(start, X[:200], y[:200], in_file_order, rate, 20)

    axes = course_plots.panels(2, 2)
    course_plots.draw_losses(axes[0], curves, title="A small network at three learning rates")
    course_plots.draw_weights(axes[1], model["W1"])
    course_plots.draw_confusion(axes[2], predicted, y_test)
    captions = [f"{guess}, not {label}" for guess, label in zip(predicted[wrong], y_test[wrong])]
    course_plots.draw_digits(axes[3], X_test[wrong][:24], captions, title="Digits it got wrong", columns=6)
    course_plots.show("neural_net.png")


if __name__ == "__main__":
    demo()
