"""Index notation throughout: n example, d input, m hidden, k class."""
import numpy as np


def sigmoid(a):
    return 0.5 * (1.0 + np.tanh(0.5 * a))


def sigmoid_backward(grad_z, z):
    return (z - z**2) * grad_z


def linear(X, W, b):
    return np.einsum("nd,dm->nm", X, W) + b[None, :]


def linear_backward(grad_out, X, W):
    G = grad_out
    return (np.einsum("nm,dm->nd", G, W),
            np.einsum("nd,nm->dm", X, G),
            np.einsum("nm->m", G))


def free_energy(s):
    # log of the partition function
    return np.logaddexp.reduce(s, axis=1)


def softmax(scores):
    return np.exp(scores - free_energy(scores)[:, None])


def softmax_cross_entropy(scores, y):
    N, K = scores.shape
    t = np.eye(K)[y]
    L = (free_energy(scores).sum() - np.einsum("nk,nk->", t, scores)) / N
    return L, (softmax(scores) - t) / N


def init_params(n_in, n_hidden, n_out, rng):
    dims = (n_in, n_hidden, n_out)
    theta = {}
    for l in (1, 2):
        p, q = dims[l - 1], dims[l]
        theta[f"W{l}"] = (6 / (p + q)) ** 0.5 * rng.uniform(-1, 1, (p, q))
        theta[f"b{l}"] = np.zeros(q)
    return theta


def forward(params, X):
    Z = sigmoid(linear(X, params["W1"], params["b1"]))
    return linear(Z, params["W2"], params["b2"]), Z


def predict(params, X):
    return forward(params, X)[0].argmax(-1)


def backward(params, X, y):
    S, Z = forward(params, X)
    L, dS = softmax_cross_entropy(S, y)
    dA = np.einsum("nk,mk,nm->nm", dS, params["W2"], Z * (1 - Z))
    return L, dict(W1=np.einsum("nd,nm->dm", X, dA), b1=dA.sum(0),
                   W2=np.einsum("nm,nk->mk", Z, dS), b2=dS.sum(0))


def sgd_step(params, grads, lr):
    return {k: v - lr * grads[k] for k, v in params.items()}


def train(params, X, y, orders, lr, batch_size):
    E, N = np.shape(orders)
    L = np.empty(E)
    for e in range(E):
        for B in np.split(orders[e], np.arange(batch_size, N, batch_size)):
            params = sgd_step(params, backward(params, X[B], y[B])[1], lr)
        L[e] = softmax_cross_entropy(forward(params, X)[0], y)[0]
    return params, L


def fit_digits(X, y, rng):
    # damped particle rolling in the loss landscape
    theta = init_params(64, 40, 10, rng)
    p = {k: 0 * v for k, v in theta.items()}
    gamma, dt = 0.08, 0.7
    for _ in range(350):
        F = backward(theta, X, y)[1]
        p = {k: (1 - gamma) * p[k] + F[k] for k in p}
        theta = sgd_step(theta, p, dt)
    return theta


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
