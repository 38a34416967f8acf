import numpy as np


def sigmoid(a):
    # exp(-1000) is just 0 and exp(1000) is inf, and 1/inf = 0, so this is OK
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * z * (1 - z)


def linear(X, W, b):
    return X @ W + b


def linear_backward(grad_out, X, W):
    dx, dw = grad_out @ W.T, X.T @ grad_out
    return dx, dw, grad_out.sum(axis=0)


def log_softmax(x):
    x = x - x.max(axis=1, keepdims=True)
    x -= np.log(np.sum(np.exp(x), axis=1, keepdims=True))
    return x


def softmax(scores):
    return np.exp(log_softmax(scores))


def softmax_cross_entropy(scores, y):
    lp = log_softmax(scores)
    mask = np.zeros(lp.shape, dtype=bool)
    mask[np.arange(len(lp)), y] = True
    d = (np.exp(lp) - mask) / len(lp)
    return -np.mean(lp, where=mask), d


def init_params(n_in, n_hidden, n_out, rng):
    a, b = (np.sqrt(6 / (n_hidden + n)) for n in (n_in, n_out))
    return {"W1": rng.uniform(-a, a, (n_in, n_hidden)), "W2": rng.uniform(-b, b, (n_hidden, n_out)),
            "b1": np.zeros(n_hidden), "b2": np.zeros(n_out)}


def forward(params, X):
    h = sigmoid(X @ params["W1"] + params["b1"])
    return h @ params["W2"] + params["b2"], h


def predict(params, X):
    logits, h = forward(params, X)
    return logits.argmax(1)


def backward(params, X, y):
    logits, h = forward(params, X)
    loss, dlogits = softmax_cross_entropy(logits, y)
    g = {"W2": h.T @ dlogits, "b2": dlogits.sum(0)}
    dpre = sigmoid_backward(dlogits @ params["W2"].T, h)
    g["W1"] = X.T @ dpre
    g["b1"] = dpre.sum(0)
    return loss, g


def sgd_step(params, grads, lr):
    for k in params:
        params[k] -= lr * grads[k]
    return params


def train(params, X, y, orders, lr, batch_size):
    losses = []
    for perm in orders:
        for i in range(0, len(perm), batch_size):
            ix = perm[i:i + batch_size]
            sgd_step(params, backward(params, X[ix], y[ix])[1], lr)
        losses.append(backward(params, X, y)[0])
    return params, losses


def merge(nets):
    """Averaging the logits of several nets is the same as one wide net."""
    return {
        "W1": np.concatenate([n["W1"] for n in nets], axis=1),
        "b1": np.concatenate([n["b1"] for n in nets]),
        "W2": np.concatenate([n["W2"] for n in nets]) / len(nets),
        "b2": np.mean([n["b2"] for n in nets], axis=0),
    }


def fit_digits(X, y, rng):
    # going for the leaderboard
    nets = []
    while len(nets) < 5:
        net = init_params(64, 48, 10, rng)
        for ep in range(50):
            dropped = X * (rng.random(X.shape) > 0.08) / 0.92
            train(net, dropped, y, [rng.permutation(len(y))], 1.4 * (1 - ep / 55), 32)
        nets.append(net)
    return merge(nets)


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
