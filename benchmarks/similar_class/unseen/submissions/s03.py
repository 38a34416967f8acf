import numpy as np


def sigmoid(a: np.ndarray) -> np.ndarray:
    """
    >>> round(float(sigmoid(np.array(0.5))), 3)
    0.622
    """
    log_z = a - np.logaddexp(a, 0)
    return np.exp(log_z)


def sigmoid_backward(grad_z: np.ndarray, z: np.ndarray) -> np.ndarray:
    """
    >>> sigmoid_backward(2.0, 0.5)
    0.5
    """
    return grad_z * z * (1 - z)


def linear(X: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    return X @ W + b


def linear_backward(grad_out: np.ndarray, X: np.ndarray, W: np.ndarray) -> tuple:
    grad_inputs = grad_out @ W.T
    grad_weights = X.T @ grad_out
    grad_bias = grad_out.sum(axis=0)
    return grad_inputs, grad_weights, grad_bias


def stabilize(scores: np.ndarray) -> np.ndarray:
    """Shift each row so that its largest entry is zero."""
    return scores - scores.max(axis=1, keepdims=True)


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(stabilize(scores))
    return powers / powers.sum(axis=1, keepdims=True)


def mean_loss(scores: np.ndarray, y: np.ndarray) -> float:
    """
    >>> mean_loss(np.array([[1000.0, -1000.0]]), np.array([1]))
    2000.0
    """
    stable = stabilize(scores)
    fit = np.take_along_axis(stable, y.reshape(-1, 1), 1).mean()
    normalizer = np.log(np.exp(stable).sum(axis=1)).mean()
    return float(normalizer - fit)


def loss_gradient(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    residual = softmax(scores)
    np.add.at(residual, (np.arange(y.size), y), -1)
    return residual / y.size


def softmax_cross_entropy(scores: np.ndarray, y: np.ndarray) -> tuple:
    return mean_loss(scores, y), loss_gradient(scores, y)


def init_params(n_in: int, n_hidden: int, n_out: int, rng) -> dict:
    def sample(shape):
        fan_in, fan_out = shape
        width = 2 * np.sqrt(6 / (fan_in + fan_out))
        return width * (rng.random(shape) - 0.5)

    w_hidden, w_output = map(sample, [(n_in, n_hidden), (n_hidden, n_out)])
    b_hidden, b_output = map(np.zeros, [n_hidden, n_out])
    return {"W1": w_hidden, "b1": b_hidden, "W2": w_output, "b2": b_output}


def encode(params: dict, X: np.ndarray) -> np.ndarray:
    return sigmoid(linear(X, params["W1"], params["b1"]))


def forward(params: dict, X: np.ndarray) -> tuple:
    code = encode(params, X)
    return linear(code, params["W2"], params["b2"]), code


def predict(params: dict, X: np.ndarray) -> np.ndarray:
    scores, _ = forward(params, X)
    return np.argmax(scores, axis=1)


def backward(params: dict, X: np.ndarray, y: np.ndarray) -> tuple:
    scores, code = forward(params, X)
    grad_code, w_output, b_output = linear_backward(loss_gradient(scores, y), code, params["W2"])
    _, w_hidden, b_hidden = linear_backward(sigmoid_backward(grad_code, code), X, params["W1"])
    return mean_loss(scores, y), {"W1": w_hidden, "b1": b_hidden, "W2": w_output, "b2": b_output}


def sgd_step(params: dict, grads: dict, lr: float) -> dict:
    return {name: params[name] - lr * grad for name, grad in grads.items()}


def train(params: dict, X, y, orders, lr: float, batch_size: int) -> tuple:
    losses = []
    for order in orders:
        for first in range(0, y.size, batch_size):
            window = slice(first, first + batch_size)
            _, grads = backward(params, X[order[window]], y[order[window]])
            params = sgd_step(params, grads, lr)
        losses.append(mean_loss(forward(params, X)[0], y))
    return params, losses


def fit_digits(X: np.ndarray, y: np.ndarray, rng) -> dict:
    """AdaGrad."""
    params = init_params(64, 60, 10, rng)
    energy = dict.fromkeys(params, 1e-8)
    for _ in range(30):
        for batch in np.array_split(rng.permutation(y.size), y.size // 25):
            _, grads = backward(params, X[batch], y[batch])
            for name in grads:
                energy[name] = energy[name] + grads[name] ** 2
                grads[name] /= np.sqrt(energy[name])
            params = sgd_step(params, grads, 0.15)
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
