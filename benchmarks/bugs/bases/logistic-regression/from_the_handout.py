"""Logistic regression: a model-written solution, made from the handout alone."""

import numpy as np


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def logit(y):
    return np.log(y / (1 - y))


def sigmoid_slope(a):
    y = sigmoid(a)
    return y * (1 - y)


def log_sigmoid(a):
    return -np.logaddexp(0, -a)


def add_constant(X):
    return np.hstack([np.ones((len(X), 1)), X])


def predict(w, Phi):
    return (Phi @ w >= 0).astype(int)


def cross_entropy(w, Phi, t):
    a = Phi @ w
    return -np.sum(t * log_sigmoid(a) + (1 - t) * log_sigmoid(-a))


def gradient(w, Phi, t):
    return Phi.T @ (sigmoid(Phi @ w) - t)


def gradient_descent(w, Phi, t, steps, lr):
    path = [w]
    for _ in range(steps):
        w = w - lr * gradient(w, Phi, t)
        path.append(w)
    return np.array(path)


def sgd(w, Phi, t, orders, lr, tau):
    path = [w]
    k = 0
    for order in orders:
        for n in order:
            eta = lr / (1 + k / tau)
            w = w - eta * (sigmoid(Phi[n] @ w) - t[n]) * Phi[n]
            k += 1
        path.append(w)
    return np.array(path)


def hessian(w, Phi):
    r = sigmoid_slope(Phi @ w)
    return (Phi.T * r) @ Phi


def irls(w, Phi, t, steps):
    path = [w]
    for _ in range(steps):
        w = w - np.linalg.solve(hessian(w, Phi), gradient(w, Phi, t))
        path.append(w)
    return np.array(path)


def steps_needed(path, Phi, t, tolerance):
    for k, w in enumerate(path):
        if np.linalg.norm(gradient(w, Phi, t)) < tolerance:
            return k
    return None


def penalised_irls(w, Phi, t, steps, alpha):
    penalty = alpha * np.eye(len(w))
    penalty[0, 0] = 0
    path = [w]
    for _ in range(steps):
        g = gradient(w, Phi, t) + penalty @ w
        H = hessian(w, Phi) + penalty
        w = w - np.linalg.solve(H, g)
        path.append(w)
    return np.array(path)


def steepness(Phi, t, steps, alpha):
    path = penalised_irls(np.zeros(Phi.shape[1]), Phi, t, steps, alpha)
    return np.linalg.norm(path[:, 1:], axis=1)


def margins(w, Phi, t):
    return (2 * t - 1) * (Phi @ w)


def margin_errors(z):
    return (z <= 0).astype(float), (1 - z) ** 2, -log_sigmoid(z) / np.log(2)


def boundary_angle(w_a, w_b):
    u, v = w_a[1:], w_b[1:]
    cosine = u @ v / (np.linalg.norm(u) * np.linalg.norm(v))
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def outlier_turns(Phi, t, is_outlier, alpha):
    def squared(P, targets):
        return np.linalg.lstsq(P, 2 * targets - 1, rcond=None)[0]

    def logistic(P, targets):
        return penalised_irls(np.zeros(P.shape[1]), P, targets, 10, alpha)[-1]

    keep = ~is_outlier
    return tuple(boundary_angle(fit(Phi[keep], t[keep]), fit(Phi, t)) for fit in (squared, logistic))


def softmax(A):
    e = np.exp(A - A.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def softmax_error(W, Phi, labels):
    A = Phi @ W
    A = A - A.max(axis=1, keepdims=True)
    log_Y = A - np.log(np.exp(A).sum(axis=1, keepdims=True))
    return -log_Y[np.arange(len(labels)), labels].sum()


def softmax_gradient(W, Phi, labels):
    T = np.eye(W.shape[1])[labels]
    return Phi.T @ (softmax(Phi @ W) - T)


def chord_gaps(W_a, W_b, Phi, labels, fractions):
    def E(W):
        return softmax_error(W, Phi, labels)

    return np.array([(1 - f) * E(W_a) + f * E(W_b) - E((1 - f) * W_a + f * W_b) for f in fractions])


def predict_classes(W, X):
    return np.argmax(add_constant(X) @ W, axis=1)


def fit_digits(X, labels, rng):
    Phi = add_constant(X)
    W = np.zeros((65, 10))
    lr = 0.5 / len(X)
    for _ in range(500):
        W -= lr * softmax_gradient(W, Phi, labels)
    return W
