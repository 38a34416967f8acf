"""Logistic regression: a linear classifier that gives probabilities, trained by gradient descent and Newton's method.

Shapes: N examples, M basis functions, K classes. `Phi` is the (N, M) design matrix, whose column 0 is all ones.
With two classes, `w` is (M,), `w[0]` is the bias, and `t` holds (N,) integer targets, 0 or 1.
With K classes, `W` is (M, K), and `labels` holds (N,) integers, 0 to K - 1.
A `path` is (rows, M): row 0 is the starting weights, and each later row is the weights further on in training.

Errors and gradients are sums over the examples, not means. No function may change its arguments.
"""

import numpy as np


def sigmoid(a):
    """Turn each score into a probability.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        y: an array of the same shape.
    """
    return 1 / (1 + np.exp(-a))


def logit(y):
    """Undo the sigmoid: turn each probability into its log odds.

    Args:
        y: an array of any shape, with entries strictly between 0 and 1.

    Returns:
        a: an array of the same shape.
    """
    return np.log(y) - np.log1p(-y)


def sigmoid_slope(a):
    """Find the sigmoid's derivative at each score.

    Args:
        a: the sigmoid's input (not its output), of any shape, with entries up to 1000 in size.

    Returns:
        slopes: an array of the same shape.
    """
    return sigmoid(a) * sigmoid(-a)


def log_sigmoid(a):
    """Find the natural logarithm of the sigmoid, even where the sigmoid itself rounds to 0.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        log_y: an array of the same shape.
    """
    return -np.logaddexp(0, -a)


def add_constant(X):
    """Put the constant basis function in front of each example's features.

    Args:
        X: (N, D) features.

    Returns:
        Phi: (N, D + 1), with ones in column 0.
    """
    return np.c_[np.ones(len(X)), X]


def predict(w, Phi):
    """Choose each example's more probable class. A probability of exactly one half gives class 1.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.

    Returns:
        predictions: (N,) integers (not booleans), 0 or 1.
    """
    return np.where(Phi @ w >= 0, 1, 0)


def cross_entropy(w, Phi, t):
    """Compute the cross-entropy error in nats, summed over the examples. Scores may be up to 1000 in size.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        error: a number. It is the true error, even where a probability is too small for a float.
    """
    return -log_sigmoid((2 * t - 1) * (Phi @ w)).sum()


def gradient(w, Phi, t):
    """Compute the gradient of `cross_entropy` with respect to w. Scores may be up to 1000 in size.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        g: (M,), summed over the examples.
    """
    return (sigmoid(Phi @ w) - t) @ Phi


def gradient_descent(w, Phi, t, steps, lr):
    """Train by batch gradient descent: each step uses every example.

    Args:
        w: (M,) starting weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.
        steps: how many steps to take.
        lr: the step size, which stays constant.

    Returns:
        path: (steps + 1, M). Row k is the weights after k steps.
    """
    P = np.tile(w, (steps + 1, 1))
    for k in range(steps):
        P[k + 1] = P[k] - lr * gradient(P[k], Phi, t)
    return P


def sgd(w, Phi, t, orders, lr, tau):
    """Train by stochastic gradient descent: each step uses one example, and is smaller than the last.

    Step k has the size lr / (1 + k / tau), where k counts from 0 and carries on from one epoch to the next.

    Args:
        w: (M,) starting weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.
        orders: (epochs, N) integers. Row e lists the rows of Phi in the order that epoch e visits them.
        lr: the size of the first step.
        tau: the step k at which the size has fallen to lr / 2.

    Returns:
        path: (epochs + 1, M). Row e is the weights after e epochs.
    """
    P = [w]
    for e, idx in enumerate(orders):
        for k, n in enumerate(idx, e * len(idx)):
            w = w - lr / (1 + k / tau) * gradient(w, Phi[[n]], t[[n]])
        P.append(w)
    return np.stack(P)


def hessian(w, Phi):
    """Compute the second derivatives of `cross_entropy` with respect to w.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.

    Returns:
        H: (M, M), summed over the examples.
    """
    return (Phi.T * sigmoid_slope(Phi @ w)) @ Phi


def irls(w, Phi, t, steps):
    """Train by Newton's method, taking every step in full and never stopping early.

    Args:
        w: (M,) starting weights.
        Phi: (N, M) design matrix, with independent columns.
        t: (N,) targets, 0 or 1.
        steps: how many steps to take.

    Returns:
        path: (steps + 1, M). Row k is the weights after k steps.
    """
    P = [w]
    for _ in range(steps):
        w = w - np.linalg.solve(hessian(w, Phi), gradient(w, Phi, t))
        P.append(w)
    return np.stack(P)


def steps_needed(path, Phi, t, tolerance):
    """Find how soon a path came close to the minimum.

    Args:
        path: (rows, M) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.
        tolerance: a positive number.

    Returns:
        k: the first row, counting from 0, whose gradient has a Euclidean length below tolerance. None if no row's has.
    """
    return next((k for k, w in enumerate(path) if np.linalg.norm(gradient(w, Phi, t)) < tolerance), None)


def penalised_irls(w, Phi, t, steps, alpha):
    """Train by Newton's method on the cross-entropy plus alpha / 2 times the sum of the squares of w[1:].

    Args:
        w: (M,) starting weights. The bias, w[0], is not penalised.
        Phi: (N, M) design matrix, with independent columns.
        t: (N,) targets, 0 or 1.
        steps: how many steps to take.
        alpha: the penalty's strength, 0 or more.

    Returns:
        path: (steps + 1, M). Row k is the weights after k steps.
    """
    P, lam = [w], alpha * (np.arange(len(w)) > 0)
    for _ in range(steps):
        w = w - np.linalg.solve(hessian(w, Phi) + np.diag(lam), gradient(w, Phi, t) + lam * w)
        P.append(w)
    return np.stack(P)


def steepness(Phi, t, steps, alpha):
    """Follow the size of the weights as `penalised_irls` trains them, starting from zeros.

    Args:
        Phi: (N, M) design matrix, with independent columns.
        t: (N,) targets, 0 or 1.
        steps: how many steps to take.
        alpha: the penalty's strength, 0 or more.

    Returns:
        lengths: (steps + 1,). Entry k is the Euclidean length of w[1:] after k steps.
    """
    return np.linalg.norm(penalised_irls(np.zeros(Phi.shape[1]), Phi, t, steps, alpha)[:, 1:], axis=1)


def margins(w, Phi, t):
    """Sign each example's score so that it is positive on the correct side of the boundary.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        z: (N,). It is not divided by the length of w.
    """
    return np.where(t == 1, 1, -1) * (Phi @ w)


def margin_errors(z):
    """Find what each margin costs under three errors. All three are 1 at a margin of 0.

    Args:
        z: (N,) margins, up to 1000 in size.

    Returns:
        zero_one: (N,), 1 where the margin is 0 or less, and 0 elsewhere.
        squared: (N,).
        logistic: (N,), the cross-entropy in bits.
    """
    return 1.0 * (z <= 0), (1 - z) ** 2, np.logaddexp(0, -z) / np.log(2)


def boundary_angle(w_a, w_b):
    """Measure the angle between the normals of two decision boundaries.

    Args:
        w_a, w_b: (M,) weights, each with its bias first. The normals are not zero, but may be parallel.

    Returns:
        degrees: a number from 0 to 180, right to within 0.001.
    """
    u, v = (w[1:] / np.linalg.norm(w[1:]) for w in (w_a, w_b))
    return np.arccos(np.clip(u @ v, -1, 1)) * 180 / np.pi


def outlier_turns(Phi, t, is_outlier, alpha):
    """Fit two models, each with and without the outliers, and measure how far each one's boundary turns.

    Least squares fits the targets -1 and +1, with no penalty. Logistic regression takes 10 steps of `penalised_irls`
    from zeros.

    Args:
        Phi: (N, M) design matrix, with independent columns.
        t: (N,) targets, 0 or 1.
        is_outlier: (N,) booleans, True for the outliers, which may be in any rows.
        alpha: the penalty's strength, for logistic regression.

    Returns:
        squared_turn: the angle in degrees between the two least-squares boundaries.
        logistic_turn: the angle in degrees between the two logistic boundaries.
    """
    ls = lambda P, y: np.linalg.pinv(P) @ (2 * y - 1)
    lg = lambda P, y: penalised_irls(np.zeros(P.shape[1]), P, y, 10, alpha)[-1]
    return tuple(boundary_angle(f(Phi[~is_outlier], t[~is_outlier]), f(Phi, t)) for f in (ls, lg))


def softmax(A):
    """Turn each row of scores into probabilities.

    Args:
        A: (N, K) scores, up to 1000 in size.

    Returns:
        Y: (N, K), each row summing to 1.
    """
    E = np.exp(A - A.max(1)[:, None])
    return E / E.sum(1)[:, None]


def softmax_error(W, Phi, labels):
    """Compute the K-class cross-entropy in nats, summed over the examples. Scores may be up to 1000 in size.

    Args:
        W: (M, K) weights.
        Phi: (N, M) design matrix.
        labels: (N,) integers, 0 to K - 1. Some classes may not appear.

    Returns:
        error: a number. It is the true error, even where a probability is too small for a float.
    """
    A = Phi @ W
    A -= A.max(1, keepdims=True)
    return (np.log(np.exp(A).sum(1)) - A[np.arange(len(A)), labels]).sum()


def softmax_gradient(W, Phi, labels):
    """Compute the gradient of `softmax_error` with respect to W. Scores may be up to 1000 in size.

    Args:
        W: (M, K) weights.
        Phi: (N, M) design matrix.
        labels: (N,) integers, 0 to K - 1. Some classes may not appear.

    Returns:
        G: (M, K), summed over the examples.
    """
    Y = softmax(Phi @ W)
    Y[np.arange(len(Y)), labels] -= 1
    return Phi.T @ Y


def chord_gaps(W_a, W_b, Phi, labels, fractions):
    """Measure how far the chord from W_a to W_b lies above `softmax_error`.

    Args:
        W_a, W_b: (M, K) weights.
        Phi: (N, M) design matrix.
        labels: (N,) integers, 0 to K - 1.
        fractions: (F,) places along the chord, from 0 at W_a to 1 at W_b.

    Returns:
        gaps: (F,), the chord's height minus the error at each place.
    """
    E = lambda W: softmax_error(W, Phi, labels)
    return np.array([(1 - f) * E(W_a) + f * E(W_b) - E(W_a + f * (W_b - W_a)) for f in fractions])


def predict_classes(W, X):
    """Choose each example's most probable class. Ties may go either way.

    Args:
        W: (D + 1, K) weights, with the biases in row 0.
        X: (N, D) features, without the column of ones.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    return (X @ W[1:] + W[0]).argmax(1)


def fit_digits(X, labels, rng):
    """Train softmax regression to label at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        labels: (N,) integers, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        W: (65, 10) finite weights, for `predict_classes` to use on pixels like these.
    """
    Phi, W = add_constant(X), np.zeros((65, 10))
    for _ in range(600):
        W -= 1.5 / len(X) * softmax_gradient(W, Phi, labels)
    return W


def demo():
    """Run this assignment's experiments on your code, and draw them."""
    import course_data
    import course_plots

    course_plots.explain_unwritten_code()

    def as_array(function, *arguments):
        return np.asarray(function(*arguments))

    rng = np.random.default_rng(0)
    race, growth, clouds, costs, bowl, templates = course_plots.panels(2, 3)

    X, t = course_data.load_table("data/tumours.csv")
    Phi, start = as_array(add_constant, X), np.zeros(4)
    paths = {
        "gradient descent": as_array(gradient_descent, start, Phi, t, 150, 0.04),
        "SGD": as_array(sgd, start, Phi, t, np.array([rng.permutation(len(t)) for _ in range(30)]), 0.5, 500),
        "IRLS": as_array(irls, start, Phi, t, 8),
    }
    for name, path in paths.items():
        race.loglog(range(1, len(path)), [np.linalg.norm(gradient(w, Phi, t)) for w in path[1:]], label=name)
    for name in ("gradient descent", "IRLS"):
        print(f"Steps of {name} to a gradient below 0.001: {steps_needed(paths[name], Phi, t, 0.001)}")
    race.set(title="Three optimisers on the tumours", xlabel="passes over the data", ylabel="length of the gradient")

    X, t = course_data.load_table("data/irises.csv")
    for alpha in (0.0, 0.1, 1.0):
        growth.plot(steepness(as_array(add_constant, X), t, 15, alpha), label=f"alpha = {alpha}")
    growth.set(title="Separable irises", xlabel="Newton steps", ylabel="steepness")

    X, t = course_data.two_clouds(rng, 100, outliers=15)
    Phi = as_array(add_constant, X)
    w = as_array(penalised_irls, np.zeros(3), Phi, t, 10, 1.0)[-1]
    turns = outlier_turns(Phi, t, np.arange(len(t)) >= 100, 1.0)
    title = f"Outliers turn this boundary by {turns[1]:.1f}°,\nand that of least squares by {turns[0]:.1f}°"
    course_plots.draw_boundary(clouds, lambda points: predict(w, as_array(add_constant, points)), X, t, title)

    z = np.linspace(-2, 3, 201)
    for name, errors in zip(("0-1", "squared", "cross-entropy"), margin_errors(z)):
        costs.plot(z, errors, label=name)
    costs.set(title="What a margin costs", xlabel="margin", ylabel="error", ylim=(-0.1, 4))

    X, labels = course_data.load_digits()
    W = as_array(fit_digits, X[:1000], labels[:1000], rng)
    predicted = as_array(predict_classes, W, X[1000:])
    print(f"Accuracy on 300 unseen digits: {np.mean(predicted == labels[1000:]):.1%}")
    course_plots.draw_weights(templates, W[1:], title="The weights of the digits 0 to 9", columns=4)

    Phi, fractions = as_array(add_constant, X[:100]), np.linspace(0, 1, 21)
    for _ in range(5):
        bowl.plot(fractions, chord_gaps(*rng.normal(size=(2, 65, 10)), Phi, labels[:100], fractions))
    bowl.set(title="Five random chords", xlabel="fraction of the way", ylabel="height above the error")

    for ax, place in ((race, "lower left"), (growth, "upper left"), (costs, "upper center")):
        ax.legend(loc=place)
    course_plots.show("logistic_regression.png")


if __name__ == "__main__":
    demo()
