import numpy as np

VERBOSE = False


def show_shape(label, arr):
    if VERBOSE:
        print(label, np.shape(arr))


def relu(a):
    # not used in the end
    return np.maximum(a, 0)


def sigmoid(a):
    tmp = np.exp(-a)
    res = 1 / (1 + tmp)
    return res


def sigmoid_backward(grad_z, z):
    deriv = z * (1 - z)
    res = grad_z * deriv
    return res


def linear(X, W, b):
    res = np.matmul(X, W)
    show_shape("linear", res)
    res = res + b
    return res


def linear_backward(grad_out, X, W):
    gb = grad_out.sum(0)
    gx = np.matmul(grad_out, W.transpose())
    gw = np.matmul(X.transpose(), grad_out)
    return gx, gw, gb


def softmax(scores):
    hi = scores.max(1)
    hi = np.expand_dims(hi, 1)
    ex = np.exp(scores - hi)
    show_shape("exp", ex)
    tot = ex.sum(1)
    tot = np.expand_dims(tot, 1)
    return ex / tot


def softmax_cross_entropy(scores, y):
    n_classes = scores.shape[1]
    hot = np.zeros(scores.shape)
    for r in range(len(y)):
        hot[r, y[r]] = 1
    hi = scores.max(1)
    hi = np.expand_dims(hi, 1)
    ex = np.exp(scores - hi)
    tot = ex.sum(1)
    tot = np.expand_dims(tot, 1)
    logs = scores - hi - np.log(tot)
    prob = ex / tot
    gs = prob - hot
    gs = gs / len(y)
    ce = (logs * hot).sum()
    ce = -ce / len(y)
    if VERBOSE:
        print(n_classes, "classes, loss", ce)
    return ce, gs


def init_params(n_in, n_hidden, n_out, rng):
    net = dict()
    u = 6 / (n_in + n_hidden)
    v = 6 / (n_hidden + n_out)
    u = np.sqrt(u)
    v = np.sqrt(v)
    net["W1"] = rng.uniform(-1 * u, u, (n_in, n_hidden))
    net["b1"] = np.zeros(n_hidden)
    net["W2"] = rng.uniform(-1 * v, v, (n_hidden, n_out))
    net["b2"] = np.zeros(n_out)
    return net


def forward(params, X):
    first = linear(X, params["W1"], params["b1"])
    mid = sigmoid(first)
    show_shape("hidden", mid)
    last = linear(mid, params["W2"], params["b2"])
    return last, mid


def predict(params, X):
    res = forward(params, X)
    res = res[0]
    return res.argmax(1)


def backward(params, X, y):
    last, mid = forward(params, X)
    ce, g_last = softmax_cross_entropy(last, y)
    found = dict()
    g_mid, gw, gb = linear_backward(g_last, mid, params["W2"])
    found["W2"], found["b2"] = gw, gb
    g_first = sigmoid_backward(g_mid, mid)
    gx, gw, gb = linear_backward(g_first, X, params["W1"])
    found["W1"], found["b1"] = gw, gb
    return ce, found


def sgd_step(params, grads, lr):
    for k in grads.keys():
        delta = grads[k] * lr
        params[k] -= delta
    return params


def train(params, X, y, orders, lr, batch_size):
    curve = list()
    n_updates = 0
    for perm in orders:
        pos = 0
        y = y[perm]
        X = X[perm]
        while pos < len(y):
            labels = y[pos:pos + batch_size]
            inputs = X[pos:pos + batch_size]
            res = backward(params, inputs, labels)
            params = sgd_step(params, res[1], lr)
            n_updates += 1
            pos = pos + batch_size
        res = backward(params, X, y)
        curve.append(res[0])
    return params, curve


def fit_digits(X, y, rng):
    net = init_params(64, 44, 10, rng)
    perms = list()
    for _ in range(32):
        perm = np.arange(len(y))
        rng.shuffle(perm)
        perms.append(perm)
    res = train(net, X, y, perms, 0.75, 20)
    return res[0]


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
