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
    weighted_sums = X @ w
    scores = weighted_sums + w0
    return scores


def signed_distance(X, w, w0):
    """Measure how far each example is from the hyperplane w . x + w0 = 0.

    Args:
        X: (N, D) inputs.
        w: (D,) weights, not all zero.
        w0: the bias, a number.

    Returns:
        r: (N,) distances, positive on the side that w points to and negative on the other.
    """
    scores = discriminant(X, w, w0)
    length = np.sqrt(np.sum(w**2))
    return scores / length


def project(X, w, w0):
    """Find the point of the hyperplane w . x + w0 = 0 that is nearest to each example.

    Args:
        X: (N, D) inputs.
        w: (D,) weights, not all zero.
        w0: the bias, a number.

    Returns:
        nearest: (N, D).
    """
    distances = signed_distance(X, w, w0)
    unit_normal = w / np.linalg.norm(w)
    nearest = X.copy()
    for n in range(len(X)):
        # walk back along the normal
        nearest[n] -= distances[n] * unit_normal
    return nearest


def one_of_k(y, K):
    """Turn labels into 1-of-K targets.

    Args:
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.
        K: the number of classes.

    Returns:
        T: (N, K), with a 1 in the column of each row's label and 0 elsewhere.
    """
    num_examples = len(y)
    T = np.zeros((num_examples, K))
    for n in range(num_examples):
        T[n, y[n]] = 1.0
    return T


def add_constant(X):
    """Make the simplest design matrix.

    Args:
        X: (N, D) inputs.

    Returns:
        Phi: (N, 1 + D), a column of ones and then the columns of X.
    """
    num_examples = X.shape[0]
    ones = np.ones((num_examples, 1))
    return np.hstack([ones, X])


def fit_least_squares(Phi, T):
    """Find the weights with the least squared error. If several have it, find the smallest of them.

    Args:
        Phi: (N, M) design matrix, to be used as it is. Its columns may depend on each other, and M may exceed N.
        T: (N, K) targets, which may be any real numbers.

    Returns:
        W: (M, K).
    """
    # the pseudo-inverse exists even when Phi is rank-deficient
    pseudo_inverse = np.linalg.pinv(Phi)
    W = pseudo_inverse @ T
    return W


def classify(Phi, W):
    """Choose the class with the highest score for each example. A tie goes to the lowest class number.

    Args:
        Phi: (N, M) design matrix.
        W: (M, K) weights.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    scores = Phi @ W
    labels = np.zeros(len(Phi), dtype=int)
    for n, row in enumerate(scores):
        best = 0
        for k in range(1, len(row)):
            if row[k] > row[best]:
                best = k
        labels[n] = best
    return labels


def two_class_boundary(X, y):
    """Fit least squares to 1-of-2 targets, and write class 1's score minus class 0's as w . x + w0.

    Args:
        X: (N, D) inputs, with no column of ones.
        y: (N,) integer labels, 0 or 1.

    Returns:
        w: (D,), not rescaled.
        w0: a number.
    """
    Phi = add_constant(X)
    targets = one_of_k(y, 2)
    W = fit_least_squares(Phi, targets)
    difference = W[:, 1] - W[:, 0]
    bias = difference[0]
    weights = difference[1:]
    return weights, bias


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
    w, w0 = two_class_boundary(X, y)

    # now with the outliers as well
    X_all = np.vstack([X, X_far])
    y_all = np.concatenate([y, y_far])
    v, v0 = two_class_boundary(X_all, y_all)

    cosine = np.dot(w, v) / (np.linalg.norm(w) * np.linalg.norm(v))
    cosine = np.clip(cosine, -1.0, 1.0)
    angle = np.degrees(np.arccos(cosine))

    guesses_before = discriminant(X, w, w0) > 0
    guesses_after = discriminant(X, v, v0) > 0
    wrong_before = int(np.sum(guesses_before != y))
    wrong_after = int(np.sum(guesses_after != y))
    return angle, wrong_before, wrong_after


def polynomial_basis(X, degree):
    """Compute every product of at most `degree` inputs, once each. An input may repeat within a product.

    Args:
        X: (N, D) inputs.
        degree: an integer, 0 or more.

    Returns:
        Phi: (N, M). The first column is the constant 1. The others may be in any order, the same on every call.
    """
    N, D = X.shape
    columns = [np.ones(N)]
    for power in range(1, degree + 1):
        for chosen in itertools.combinations_with_replacement(range(D), power):
            # multiply the chosen inputs together
            column = np.ones(N)
            for d in chosen:
                column *= X[:, d]
            columns.append(column)
    return np.column_stack(columns)


def gaussian_basis(X, centres, width):
    """Compute a Gaussian bump of height 1 around each centre.

    Args:
        X: (N, D) inputs.
        centres: (C, D), a centre a row.
        width: s in the write-up, a positive number.

    Returns:
        Phi: (N, 1 + C), a column of ones and then a column for each centre, in order.
    """
    num_centres = len(centres)
    Phi = np.ones((len(X), num_centres + 1))
    for j in range(num_centres):
        offsets = X - centres[j]
        squared_distances = np.sum(offsets**2, axis=1)
        Phi[:, j + 1] = np.exp(-squared_distances / (2 * width**2))
    return Phi


def basis_counts(D, degree, per_axis):
    """Count the columns of two design matrices, constant included. They may be far too large to build.

    Args:
        D: the number of inputs.
        degree: of a polynomial basis.
        per_axis: a Gaussian basis has its centres on a full grid, with this many positions along each input's axis.

    Returns:
        n_polynomial, n_gaussian: two whole numbers.
    """
    # choose `degree` things from D + 1, with repeats
    n_polynomial = math.comb(D + degree, degree)
    n_centres = per_axis**D
    n_gaussian = n_centres + 1
    return n_polynomial, n_gaussian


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
    outputs = Phi @ w
    residuals = outputs - t
    error = 0.5 * np.sum(residuals**2)
    grad = Phi.T @ residuals
    return error, grad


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
    errors = []
    for epoch in range(epochs):
        _, grad = squared_error(w, Phi, t)
        w = w - lr * grad
        # measure after the step
        error, _ = squared_error(w, Phi, t)
        errors.append(error)
    return w, np.array(errors)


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
    errors = []
    for order in orders:
        for n in order:
            phi = Phi[n]
            output = np.dot(w, phi)
            delta = output - t[n]
            w = w - lr * delta * phi
        epoch_error, _ = squared_error(w, Phi, t)
        errors.append(epoch_error)
    return w, np.array(errors)


def rate_limit(Phi):
    """Find the learning rate below which `batch_descent` converges, and above which it diverges.

    Args:
        Phi: (N, M) design matrix, not all zero.

    Returns:
        limit: a number.
    """
    gram = Phi.T @ Phi
    eigenvalues = np.linalg.eigvalsh(gram)
    largest = eigenvalues[-1]
    # 1 - lr * largest = -1
    return 2.0 / largest


def activate(a, kind):
    """Apply an activation function g to each entry, and find its slope there.

    Args:
        a: (N,) weighted sums, at most 30 in size.
        kind: "identity", "sigmoid" or "sign". The sign of 0 is 0, and the sign's slope is 0 everywhere.

    Returns:
        z: (N,), g(a).
        slope: (N,), g'(a). It has an entry for each input even where it is constant.
    """
    if kind == "identity":
        z = a.copy()
        slope = np.ones_like(a)
    elif kind == "sigmoid":
        z = 1.0 / (1.0 + np.exp(-a))
        slope = z * (1.0 - z)
    else:
        z = np.sign(a)
        slope = np.zeros_like(a)
    return z, slope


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
    errors = []
    for order in orders:
        for n in order:
            weighted_sum = np.array([np.dot(w, Phi[n])])
            z, slope = activate(weighted_sum, kind)
            delta = (z[0] - t[n]) * slope[0]
            w = w - lr * delta * Phi[n]
        outputs, _ = activate(Phi @ w, kind)
        epoch_error = 0.5 * np.sum((outputs - t) ** 2)
        errors.append(epoch_error)
    return w, np.array(errors)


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
    updates = []
    for order in orders:
        mistakes = 0
        for n in order:
            margin = t[n] * np.dot(w, Phi[n])
            if margin <= 0:
                w = w + t[n] * Phi[n]
                mistakes += 1
        updates.append(mistakes)
        if mistakes == 0:
            break
    return w, updates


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
    num_centres = 30

    # k-means, starting from random points
    starts = rng.choice(len(X), size=num_centres, replace=False)
    centres = X[starts]
    for _ in range(20):
        gaps = X[:, None, :] - centres[None, :, :]
        owner = np.argmin(np.sum(gaps**2, axis=2), axis=1)
        for j in range(num_centres):
            members = X[owner == j]
            if len(members) > 0:
                centres[j] = members.mean(axis=0)

    # choose the width on points that were set aside
    T = one_of_k(y, 3)
    split = 450
    best_width, best_accuracy = None, -1.0
    for width in [0.2, 0.15, 0.25, 0.3, 0.1]:
        Phi = gaussian_basis(X, centres, width)
        W = fit_least_squares(Phi[:split], T[:split])
        accuracy = np.mean(classify(Phi[split:], W) == y[split:])
        if accuracy > best_accuracy:
            best_width, best_accuracy = width, accuracy

    final_Phi = gaussian_basis(X, centres, best_width)
    final_W = fit_least_squares(final_Phi, T)
    return centres, best_width, final_W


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
