import numpy as np


def sigmoid(a):
    """:return: 1 / (1 + e^-a), entry by entry"""
    return 1 / (2 + np.expm1(-a))


def sigmoid_backward(grad_z, z):
    """:return: gradient for the input"""
    variance = z * (1 - z)  # of a Bernoulli(z)
    return variance * grad_z


def linear(X, W, b):
    """:return: XW + b"""
    return np.matmul(X, W) + np.atleast_2d(b)


def linear_backward(grad_out, X, W):
    """:return: gradients for X, W, b"""
    operands = [(grad_out, W.T), (X.T, grad_out), (np.ones(X.shape[0]), grad_out)]
    return tuple(left @ right for left, right in operands)


def softmax(scores):
    """:return: posterior over classes"""
    likelihood = np.exp(scores - np.c_[scores.max(1)])
    evidence = np.c_[likelihood.sum(1)]
    return likelihood / evidence


def softmax_cross_entropy(scores, y):
    """:return: mean negative log posterior, and its gradient"""
    n_obs = len(y)
    observed = np.zeros(scores.shape)
    observed[np.r_[:n_obs], y] += 1
    mode = scores.max(1)
    log_evidence = mode + np.log(np.exp(scores - np.c_[mode]).sum(1))
    log_lik = np.sum(observed * scores) - np.sum(log_evidence)
    expected = softmax(scores)
    return -log_lik / n_obs, -(observed - expected) / n_obs


def init_params(n_in, n_hidden, n_out, rng):
    """:return: a draw from the prior"""
    draw = {}
    draw["b1"], draw["b2"] = np.zeros(n_hidden), np.zeros(n_out)
    for label, size in dict(W1=(n_in, n_hidden), W2=(n_hidden, n_out)).items():
        sd = np.sqrt(2 / np.sum(size))
        draw[label] = sd * rng.uniform(-np.sqrt(3), np.sqrt(3), size)
    return draw


def forward(params, X):
    """:return: scores, hidden"""
    basis = sigmoid(linear(X=X, W=params["W1"], b=params["b1"]))
    return linear(X=basis, W=params["W2"], b=params["b2"]), basis


def predict(params, X):
    """:return: MAP labels"""
    scores, basis = forward(params, X)
    return np.nanargmax(scores, axis=1)


def backward(params, X, y):
    """:return: loss, grads"""
    scores, basis = forward(params, X)
    nll, residual = softmax_cross_entropy(scores, y)
    working = sigmoid_backward(residual @ params["W2"].T, basis)
    grads = {}
    for level, design, r in ((1, X, working), (2, basis, residual)):
        grads[f"W{level}"] = design.T @ r
        grads[f"b{level}"] = r.sum(0)
    return nll, grads


def sgd_step(params, grads, lr):
    """:return: new params"""
    return {label: np.subtract(params[label], lr * grads[label]) for label in params.keys()}


def train(params, X, y, orders, lr, batch_size):
    """:return: params, losses"""
    chain = np.zeros(0)
    for order in orders:
        for i in np.r_[0:len(y):batch_size]:
            subset = order[i:i + batch_size]
            nll, grads = backward(params, X[subset], y[subset])
            params = sgd_step(params, grads, lr)
        chain = np.r_[chain, backward(params, X, y)[0]]
    return params, chain


def fit_digits(X, y, rng):
    """:return: params, trained on stratified batches with Robbins-Monro steps"""
    strata = [np.where(y == k)[0] for k in range(10)]
    params = init_params(64, 45, 10, rng)
    samples = np.hstack([rng.choice(stratum, size=(3000, 3)) for stratum in strata])
    for t, subset in enumerate(samples):
        nll, grads = backward(params, X[subset], y[subset])
        params = sgd_step(params, grads, 2000 / (1200 + t))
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
