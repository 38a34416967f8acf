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
    # exp(-|a|) is at most 1, so nothing overflows
    small = np.exp(-np.abs(a))
    if_positive = 1.0 / (1.0 + small)
    if_negative = small / (1.0 + small)
    return np.where(a >= 0, if_positive, if_negative)


def logit(y):
    """Undo the sigmoid: turn each probability into its log odds.

    Args:
        y: an array of any shape, with entries strictly between 0 and 1.

    Returns:
        a: an array of the same shape.
    """
    odds = y / (1.0 - y)
    return np.log(odds)


def sigmoid_slope(a):
    """Find the sigmoid's derivative at each score.

    Args:
        a: the sigmoid's input (not its output), of any shape, with entries up to 1000 in size.

    Returns:
        slopes: an array of the same shape.
    """
    output = sigmoid(a)
    return output * (1.0 - output)


def log_sigmoid(a):
    """Find the natural logarithm of the sigmoid, even where the sigmoid itself rounds to 0.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        log_y: an array of the same shape.
    """
    linear_part = np.minimum(a, 0.0)
    correction = np.log1p(np.exp(-np.abs(a)))
    return linear_part - correction


def add_constant(X):
    """Put the constant basis function in front of each example's features.

    Args:
        X: (N, D) features.

    Returns:
        Phi: (N, D + 1), with ones in column 0.
    """
    N, D = X.shape
    Phi = np.ones((N, D + 1))
    Phi[:, 1:] = X
    return Phi


def predict(w, Phi):
    """Choose each example's more probable class. A probability of exactly one half gives class 1.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.

    Returns:
        predictions: (N,) integers (not booleans), 0 or 1.
    """
    scores = Phi @ w
    is_class_one = scores >= 0
    return is_class_one.astype(int)


def cross_entropy(w, Phi, t):
    """Compute the cross-entropy error in nats, summed over the examples. Scores may be up to 1000 in size.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        error: a number. It is the true error, even where a probability is too small for a float.
    """
    scores = Phi @ w
    log_p_one = log_sigmoid(scores)
    log_p_zero = log_sigmoid(-scores)  # by symmetry
    log_likelihoods = t * log_p_one + (1 - t) * log_p_zero
    return -np.sum(log_likelihoods)


def gradient(w, Phi, t):
    """Compute the gradient of `cross_entropy` with respect to w. Scores may be up to 1000 in size.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        g: (M,), summed over the examples.
    """
    probabilities = sigmoid(Phi @ w)
    residuals = probabilities - t
    g = np.zeros(len(w))
    for m in range(len(w)):
        g[m] = np.sum(residuals * Phi[:, m])
    return g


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
    current = w.copy()
    path = [current]
    for step in range(steps):
        g = gradient(current, Phi, t)
        current = current - lr * g
        path.append(current)
    return np.array(path)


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
    current = w.copy()
    path = [current.copy()]
    k = 0  # steps taken so far
    for order in orders:
        for n in order:
            step_size = lr / (1 + k / tau)
            probability = sigmoid(np.dot(current, Phi[n]))
            current -= step_size * (probability - t[n]) * Phi[n]
            k += 1
        path.append(current.copy())
    return np.array(path)


def hessian(w, Phi):
    """Compute the second derivatives of `cross_entropy` with respect to w.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.

    Returns:
        H: (M, M), summed over the examples.
    """
    N, M = Phi.shape
    scores = Phi @ w
    r = sigmoid_slope(scores)
    H = np.zeros((M, M))
    for n in range(N):
        H += r[n] * np.outer(Phi[n], Phi[n])
    return H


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
    path = np.zeros((steps + 1, len(w)))
    path[0] = w
    for k in range(steps):
        g = gradient(path[k], Phi, t)
        H = hessian(path[k], Phi)
        jump = np.linalg.solve(H, g)
        path[k + 1] = path[k] - jump
    return path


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
    for k in range(len(path)):
        g = gradient(path[k], Phi, t)
        length = np.sqrt(np.sum(g**2))
        if length < tolerance:
            return k
    return None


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
    # the bias is not penalised
    penalty = alpha * np.eye(len(w))
    penalty[0, 0] = 0.0

    current = w.copy()
    path = [current]
    for step in range(steps):
        g = gradient(current, Phi, t) + penalty @ current
        H = hessian(current, Phi) + penalty
        current = current - np.linalg.solve(H, g)
        path.append(current)
    return np.array(path)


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
    start = np.zeros(Phi.shape[1])
    path = penalised_irls(start, Phi, t, steps, alpha)
    lengths = []
    for weights in path:
        normal = weights[1:]
        lengths.append(np.linalg.norm(normal))
    return np.array(lengths)


def margins(w, Phi, t):
    """Sign each example's score so that it is positive on the correct side of the boundary.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) targets, 0 or 1.

    Returns:
        z: (N,). It is not divided by the length of w.
    """
    signs = 2 * t - 1
    scores = Phi @ w
    return signs * scores


def margin_errors(z):
    """Find what each margin costs under three errors. All three are 1 at a margin of 0.

    Args:
        z: (N,) margins, up to 1000 in size.

    Returns:
        zero_one: (N,), 1 where the margin is 0 or less, and 0 elsewhere.
        squared: (N,).
        logistic: (N,), the cross-entropy in bits.
    """
    zero_one = np.where(z <= 0, 1.0, 0.0)
    squared = (1.0 - z) ** 2
    in_nats = -log_sigmoid(z)
    in_bits = in_nats / np.log(2)
    return zero_one, squared, in_bits


def boundary_angle(w_a, w_b):
    """Measure the angle between the normals of two decision boundaries.

    Args:
        w_a, w_b: (M,) weights, each with its bias first. The normals are not zero, but may be parallel.

    Returns:
        degrees: a number from 0 to 180, right to within 0.001.
    """
    normal_a = w_a[1:]
    normal_b = w_b[1:]
    lengths = np.linalg.norm(normal_a) * np.linalg.norm(normal_b)
    cosine = np.dot(normal_a, normal_b) / lengths
    cosine = np.clip(cosine, -1.0, 1.0)
    radians = np.arccos(cosine)
    return np.degrees(radians)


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
    ordinary = ~is_outlier
    signs = 2.0 * t - 1.0
    start = np.zeros(Phi.shape[1])

    # least squares
    squared_before = np.linalg.lstsq(Phi[ordinary], signs[ordinary], rcond=None)[0]
    squared_after = np.linalg.lstsq(Phi, signs, rcond=None)[0]

    # logistic regression
    logistic_before = penalised_irls(start, Phi[ordinary], t[ordinary], 10, alpha)[-1]
    logistic_after = penalised_irls(start, Phi, t, 10, alpha)[-1]

    squared_turn = boundary_angle(squared_before, squared_after)
    logistic_turn = boundary_angle(logistic_before, logistic_after)
    return squared_turn, logistic_turn


def softmax(A):
    """Turn each row of scores into probabilities.

    Args:
        A: (N, K) scores, up to 1000 in size.

    Returns:
        Y: (N, K), each row summing to 1.
    """
    row_max = np.max(A, axis=1, keepdims=True)
    exponentials = np.exp(A - row_max)
    totals = np.sum(exponentials, axis=1, keepdims=True)
    return exponentials / totals


def softmax_error(W, Phi, labels):
    """Compute the K-class cross-entropy in nats, summed over the examples. Scores may be up to 1000 in size.

    Args:
        W: (M, K) weights.
        Phi: (N, M) design matrix.
        labels: (N,) integers, 0 to K - 1. Some classes may not appear.

    Returns:
        error: a number. It is the true error, even where a probability is too small for a float.
    """
    scores = Phi @ W
    error = 0.0
    for n in range(len(labels)):
        shifted = scores[n] - np.max(scores[n])
        log_total = np.log(np.sum(np.exp(shifted)))
        log_probability = shifted[labels[n]] - log_total
        error -= log_probability
    return error


def softmax_gradient(W, Phi, labels):
    """Compute the gradient of `softmax_error` with respect to W. Scores may be up to 1000 in size.

    Args:
        W: (M, K) weights.
        Phi: (N, M) design matrix.
        labels: (N,) integers, 0 to K - 1. Some classes may not appear.

    Returns:
        G: (M, K), summed over the examples.
    """
    N = len(labels)
    K = W.shape[1]
    targets = np.zeros((N, K))
    targets[np.arange(N), labels] = 1.0
    probabilities = softmax(Phi @ W)
    return Phi.T @ (probabilities - targets)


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
    error_a = softmax_error(W_a, Phi, labels)
    error_b = softmax_error(W_b, Phi, labels)
    gaps = []
    for f in fractions:
        chord = (1 - f) * error_a + f * error_b
        W_between = (1 - f) * W_a + f * W_b
        surface = softmax_error(W_between, Phi, labels)
        gaps.append(chord - surface)
    return np.array(gaps)


def predict_classes(W, X):
    """Choose each example's most probable class. Ties may go either way.

    Args:
        W: (D + 1, K) weights, with the biases in row 0.
        X: (N, D) features, without the column of ones.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    Phi = add_constant(X)
    scores = Phi @ W
    return np.argmax(scores, axis=1)


def fit_digits(X, labels, rng):
    """Train softmax regression to label at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        labels: (N,) integers, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        W: (65, 10) finite weights, for `predict_classes` to use on pixels like these.
    """
    Phi = add_constant(X)
    N, M = Phi.shape
    W = np.zeros((M, 10))
    batch_size = 50
    for epoch in range(60):
        lr = 1.0 / batch_size / (1 + epoch / 30)
        order = rng.permutation(N)
        for start in range(0, N, batch_size):
            batch = order[start : start + batch_size]
            G = softmax_gradient(W, Phi[batch], labels[batch])
            W = W - lr * G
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
