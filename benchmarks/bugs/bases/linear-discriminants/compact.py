"""Linear discriminants: hyperplanes, least squares, basis functions, the delta rule and the perceptron.

Shapes: N examples, D inputs, M basis functions, K classes. Rows are examples, and weights are (inputs, outputs).
`X` is (N, D) raw inputs. `Phi` is (N, M), a design matrix: any column of ones that it needs is already in it.

No function may change its arguments, except that those that train from a starting `w` may update it.
"""

import itertools
import math

import numpy as np


def discriminant(X, w, w0):
    """Compute w . x + w0 for each example.

    Args:
        X: (N, D) inputs.
        w: (D,) weights.
        w0: the bias, a number.

    Returns:
        a: (N,).
    """
    return X.dot(w) + w0


def signed_distance(X, w, w0):
    """Measure how far each example is from the hyperplane w . x + w0 = 0.

    Args:
        X: (N, D) inputs.
        w: (D,) weights, not all zero.
        w0: the bias, a number.

    Returns:
        r: (N,) distances, positive on the side that w points to and negative on the other.
    """
    return discriminant(X, w, w0) / np.linalg.norm(w)


def project(X, w, w0):
    """Find the point of the hyperplane w . x + w0 = 0 that is nearest to each example.

    Args:
        X: (N, D) inputs.
        w: (D,) weights, not all zero.
        w0: the bias, a number.

    Returns:
        nearest: (N, D).
    """
    return X - np.outer(discriminant(X, w, w0), w) / (w @ w)


def one_of_k(y, K):
    """Turn labels into 1-of-K targets.

    Args:
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.
        K: the number of classes.

    Returns:
        T: (N, K), with a 1 in the column of each row's label and 0 elsewhere.
    """
    return np.eye(K)[y]


def add_constant(X):
    """Make the simplest design matrix.

    Args:
        X: (N, D) inputs.

    Returns:
        Phi: (N, 1 + D), a column of ones and then the columns of X.
    """
    return np.insert(X, 0, 1.0, axis=1)


def fit_least_squares(Phi, T):
    """Find the weights with the least squared error. If several have it, find the smallest of them.

    Args:
        Phi: (N, M) design matrix, to be used as it is. Its columns may depend on each other, and M may exceed N.
        T: (N, K) targets, which may be any real numbers.

    Returns:
        W: (M, K).
    """
    return np.linalg.lstsq(Phi, T, rcond=None)[0]


def classify(Phi, W):
    """Choose the class with the highest score for each example. A tie goes to the lowest class number.

    Args:
        Phi: (N, M) design matrix.
        W: (M, K) weights.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    return (Phi @ W).argmax(axis=1)


def two_class_boundary(X, y):
    """Fit least squares to 1-of-2 targets, and write class 1's score minus class 0's as w . x + w0.

    Args:
        X: (N, D) inputs, with no column of ones.
        y: (N,) integer labels, 0 or 1.

    Returns:
        w: (D,), not rescaled.
        w0: a number.
    """
    d = fit_least_squares(add_constant(X), one_of_k(y, 2)) @ [-1, 1]
    return d[1:], d[0]


def outlier_effect(X, y, X_far, y_far):
    """Fit a two-class boundary to the ordinary examples, then to those and the outliers together, and compare.

    A boundary chooses class 1 where its discriminant is positive, and class 0 elsewhere.

    Args:
        X, y: (N, D) ordinary examples and their (N,) labels, 0 or 1.
        X_far, y_far: (F, D) outliers and their (F,) labels, 0 or 1.

    Returns:
        angle: between the two fits' w, in degrees, from 0 to 180.
        wrong_before: how many of the N ordinary examples the first fit gets wrong.
        wrong_after: how many of the same N examples the second fit gets wrong.
    """
    fits = two_class_boundary(X, y), two_class_boundary(np.r_[X, X_far], np.r_[y, y_far])
    u, v = (w / np.linalg.norm(w) for w, _ in fits)
    before, after = (int(((X @ w + b > 0) != y).sum()) for w, b in fits)
    return np.rad2deg(np.arccos(np.clip(u @ v, -1, 1))), before, after


def polynomial_basis(X, degree):
    """Compute every product of at most `degree` inputs, once each. An input may repeat within a product.

    Args:
        X: (N, D) inputs.
        degree: an integer, 0 or more.

    Returns:
        Phi: (N, M). The first column is the constant 1. The others may be in any order, the same on every call.
    """
    P = add_constant(X)
    terms = itertools.combinations_with_replacement(range(P.shape[1]), degree)
    return np.stack([P[:, list(c)].prod(axis=1) for c in terms], axis=1)


def gaussian_basis(X, centres, width):
    """Compute a Gaussian bump of height 1 around each centre.

    Args:
        X: (N, D) inputs.
        centres: (C, D), a centre a row.
        width: s in the write-up, a positive number.

    Returns:
        Phi: (N, 1 + C), a column of ones and then a column for each centre, in order.
    """
    d2 = ((X[:, None] - centres) ** 2).sum(-1)
    return add_constant(np.exp(-0.5 * d2 / width**2))


def basis_counts(D, degree, per_axis):
    """Count the columns of two design matrices, constant included. They may be far too large to build.

    Args:
        D: the number of inputs.
        degree: of a polynomial basis.
        per_axis: a Gaussian basis has its centres on a full grid, with this many positions along each input's axis.

    Returns:
        n_polynomial, n_gaussian: two whole numbers.
    """
    return math.comb(D + degree, D), 1 + per_axis**D


def squared_error(w, Phi, t):
    """Compute half the sum (not the mean) of a linear unit's squared errors, and its gradient.

    Args:
        w: (M,) weights.
        Phi: (N, M) design matrix.
        t: (N,) real targets.

    Returns:
        error: a number.
        grad: (M,) gradient of that error with respect to w.
    """
    r = Phi @ w - t
    return r @ r / 2, r @ Phi


def batch_descent(w, Phi, t, epochs, lr):
    """Train a linear unit with one step an epoch, down the gradient of `squared_error` on all the examples.

    Args:
        w: (M,) starting weights. Update them in place or make new ones, as you prefer.
        Phi: (N, M) design matrix.
        t: (N,) real targets.
        epochs: the number of steps.
        lr: the learning rate.

    Returns:
        w: (M,) trained weights.
        errors: (epochs,). Entry e is the error on all the examples, measured after epoch e.
    """
    E = np.empty(epochs)
    for e in range(epochs):
        w -= lr * squared_error(w, Phi, t)[1]
        E[e] = squared_error(w, Phi, t)[0]
    return w, E


def sequential_descent(w, Phi, t, orders, lr):
    """Train a linear unit by the delta rule, with one step for each example.

    Args:
        w: (M,) starting weights. Update them in place or make new ones, as you prefer.
        Phi: (N, M) design matrix.
        t: (N,) real targets.
        orders: (epochs, N) integers. Row e lists the rows of Phi in the order that epoch e visits them.
        lr: the learning rate.

    Returns:
        w: (M,) trained weights.
        errors: (epochs,). Entry e is the error on all the examples, measured after epoch e.
    """
    E = np.empty(len(orders))
    for e, idx in enumerate(orders):
        for p, tn in zip(Phi[idx], t[idx]):
            w -= lr * (p @ w - tn) * p
        E[e] = squared_error(w, Phi, t)[0]
    return w, E


def rate_limit(Phi):
    """Find the learning rate below which `batch_descent` converges, and above which it diverges.

    Args:
        Phi: (N, M) design matrix, not all zero.

    Returns:
        limit: a number.
    """
    return 2 / np.linalg.eigvalsh(Phi.T @ Phi).max()


def activate(a, kind):
    """Apply an activation function g to each entry, and find its slope there.

    Args:
        a: (N,) weighted sums, at most 30 in size.
        kind: "identity", "sigmoid" or "sign". The sign of 0 is 0, and the sign's slope is 0 everywhere.

    Returns:
        z: (N,), g(a).
        slope: (N,), g'(a). It has an entry for each input even where it is constant.
    """
    if kind == "sigmoid":
        z = 1 / (1 + np.exp(-a))
        return z, z * (1 - z)
    return (np.sign(a), np.zeros(a.shape)) if kind == "sign" else (a, np.ones(a.shape))


def train_unit(w, Phi, t, orders, lr, kind):
    """Train the unit z = g(w . phi) by the delta rule for an activation, with one step for each example.

    Args:
        w: (M,) starting weights. Update them in place or make new ones, as you prefer.
        Phi: (N, M) design matrix.
        t: (N,) targets, to be used as they are.
        orders: (epochs, N) integers. Row e lists the rows of Phi in the order that epoch e visits them.
        lr: the learning rate.
        kind: which g, as for `activate`. The rule is the same for all three.

    Returns:
        w: (M,) trained weights.
        errors: (epochs,). Entry e is half the sum of (z - t) squared over all the examples, after epoch e.
    """
    E = []
    for idx in orders:
        for n in idx:
            z, dz = activate(Phi[[n]] @ w, kind)
            w -= lr * (z - t[n]) * dz * Phi[n]
        E.append(((activate(Phi @ w, kind)[0] - t) ** 2).sum() / 2)
    return w, np.array(E)


def train_perceptron(w, Phi, t, orders):
    """Train a sign unit by the perceptron rule. An example that lies exactly on the boundary counts as wrong.

    Args:
        w: (M,) starting weights. Update them in place or make new ones, as you prefer.
        Phi: (N, M) design matrix.
        t: (N,) targets, -1 or +1.
        orders: (epochs, N) integers. Row e lists the rows of Phi in the order that epoch e visits them.

    Returns:
        w: (M,) trained weights.
        updates: how many updates each epoch made. Stop after the first epoch that makes none, and include its 0.
            If there is no such epoch, stop when `orders` runs out.
    """
    S, counts = t[:, None] * Phi, []
    for idx in orders:
        counts.append(0)
        for s in S[idx]:
            if s @ w <= 0:
                w += s
                counts[-1] += 1
        if not counts[-1]:
            break
    return w, counts


def fit_spirals(X, y, rng):
    """Fit a Gaussian-basis classifier that labels at least 95% of unseen points correctly, with at most 30 centres.

    Args:
        X: (600, 2) points from `spiral_data.three_spirals`.
        y: (600,) integer labels, 0 to 2.
        rng: a numpy.random.Generator, the only source of randomness, if you need any.

    Returns:
        centres: (C, 2), with C from 1 to 30.
        width: a positive number.
        W: (1 + C, 3), for `classify` to use on the result of `gaussian_basis`.
    """
    mu, s = X[[rng.integers(len(X))]], 0.2
    while len(mu) < 30:  # farthest point first
        mu = np.vstack([mu, X[np.linalg.norm(X[:, None] - mu, axis=2).min(1).argmax()]])
    return mu, s, fit_least_squares(gaussian_basis(X, mu, s), one_of_k(y, 3))


def demo():
    """Draw what your code does with outliers, irises and spirals, and how one unit learns."""
    import course_data
    import course_plots
    import spiral_data

    course_plots.explain_unwritten_code()
    rng = np.random.default_rng(0)
    axes = course_plots.panels(3, 3)

    def draw_classifier(ax, basis, W, X, y, title):
        predict = lambda points: np.asarray(classify(basis(points), W))
        course_plots.draw_boundary(ax, predict, X, y, f"{title}: {np.mean(predict(X) == y):.0%} right")

    def draw_fit(ax, basis, X, y, title):
        draw_classifier(ax, basis, fit_least_squares(basis(X), one_of_k(y, int(max(y)) + 1)), X, y, title)

    X, y = course_data.two_clouds(rng, 100, outliers=20)
    angle, before, after = outlier_effect(X[:100], y[:100], X[100:], y[100:])
    print(f"Outliers turn the boundary by {angle:.0f} degrees.")
    print(f"Its errors on the ordinary points go from {before} to {after}.")
    draw_fit(axes[0], add_constant, X[:100], y[:100], "Two clouds")
    draw_fit(axes[1], add_constant, X, y, "With outliers")

    X, y = spiral_data.three_spirals(rng, 1200)
    centres, width, W = fit_spirals(X[:600], y[:600], rng)
    draw_classifier(
        axes[2], lambda points: gaussian_basis(points, centres, width), W, X[600:], y[600:], "Unseen spirals"
    )
    axes[2].scatter(*np.transpose(centres), marker="+", color="black")

    flowers, species = course_data.load_table("data/iris.csv")
    draw_fit(axes[3], add_constant, flowers[:, 2:], species, "Iris petals, linear")
    draw_fit(axes[4], lambda points: polynomial_basis(points, 2), flowers[:, 2:], species, "Iris petals, quadratic")

    standardised = (flowers - flowers.mean(axis=0)) / flowers.std(axis=0)
    Phi, petal_width = np.asarray(add_constant(standardised[:, :3])), standardised[:, 3]
    orders = np.array([rng.permutation(len(Phi)) for _ in range(20)])
    limit = rate_limit(Phi)
    curves = {
        "batch, at half the limit": batch_descent(np.zeros(4), Phi, petal_width, 20, 0.5 * limit)[1],
        "batch, 2% over the limit": batch_descent(np.zeros(4), Phi, petal_width, 20, 1.02 * limit)[1],
        "sequential, at 5 times the limit": sequential_descent(np.zeros(4), Phi, petal_width, orders, 5 * limit)[1],
    }
    course_plots.draw_losses(axes[5], curves, title="Predicting petal width")
    axes[5].set(yscale="log", ylabel="error")

    # One input, so that the whole of each model can be drawn.
    length, is_setosa = standardised[:, 2:3], 1.0 * (species == 0)
    Phi, line = np.asarray(add_constant(length)), np.linspace(-2, 2, 400)
    signs = 2 * is_setosa - 1
    models = {
        "identity": (train_unit(np.zeros(2), Phi, is_setosa, orders, 0.01, "identity")[0], is_setosa),
        "sigmoid": (train_unit(np.zeros(2), Phi, is_setosa, orders, 0.5, "sigmoid")[0], is_setosa),
        "sign": (train_perceptron(np.zeros(2), Phi, signs, orders)[0], signs),
    }
    for ax, (kind, (w, targets)) in zip(axes[6:], models.items()):
        ax.scatter(length, targets, s=10, color="gray")
        ax.plot(line, activate(w[0] + w[1] * line, kind)[0])
        ax.set(title=f"Is it setosa? The {kind} unit", xlabel="petal length, standardised")
    course_plots.show("linear_discriminants.png")


if __name__ == "__main__":
    demo()
