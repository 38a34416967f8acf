import numpy as np

HPARAMS = {
    # hidden  lr   epochs
    #   32    0.1    20    loss still falling
    #  100    0.5    60    using this, with standardised pixels
    "hidden": 100,
    "lr": 0.5,
    "epochs": 60,
    "batch": 50,
}


class Scaler:
    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        self.scale_ = X.std(axis=0) + 0.1  # border pixels are constant
        return self

    def transform(self, X):
        return (X - self.mean_) / self.scale_

    def absorb_into(self, params):
        """The grader sees raw pixels, so bake the transform into layer 1."""
        W = params["W1"] / self.scale_[:, None]
        return {**params, "W1": W, "b1": params["b1"] - self.mean_.dot(W)}


def sigmoid(a):
    a = np.asarray(a, dtype="float64")
    return 1 / (1 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    return grad_z * (z * (1 - z))


def linear(X, W, b):
    return np.dot(X, W) + b.reshape(1, -1)


def linear_backward(grad_out, X, W):
    dW = np.dot(X.T, grad_out)
    db = np.sum(grad_out, axis=0)
    dX = np.dot(grad_out, W.T)
    return dX, dW, db


def softmax(scores):
    proba = np.exp(scores - np.max(scores, axis=-1, keepdims=True))
    proba = proba / np.sum(proba, axis=-1, keepdims=True)
    return proba


def softmax_cross_entropy(scores, y):
    n_samples, n_classes = scores.shape
    y_true = np.zeros((n_samples, n_classes), dtype=bool)
    y_true[np.arange(n_samples), y] = True

    log_proba = scores - np.max(scores, axis=-1, keepdims=True)
    log_proba = log_proba - np.log(np.sum(np.exp(log_proba), axis=-1, keepdims=True))

    log_loss = -np.mean(log_proba, where=y_true)
    return log_loss, (np.exp(log_proba) - y_true) / n_samples


def init_params(n_in, n_hidden, n_out, rng):
    spec = {"W1": (n_in, n_hidden), "W2": (n_hidden, n_out)}
    coefs, intercepts = {}, {}
    for name, (fan_in, fan_out) in spec.items():
        init_bound = np.sqrt(6 / (fan_in + fan_out))
        coefs[name] = rng.uniform(-init_bound, init_bound, size=spec[name])
        intercepts[name.replace("W", "b")] = np.zeros(fan_out)
    return coefs | intercepts


def forward(params, X):
    X_hidden = sigmoid(linear(X, params["W1"], params["b1"]))
    y_score = linear(X_hidden, params["W2"], params["b2"])
    return y_score, X_hidden


def predict(params, X):
    y_score, _ = forward(params, X)
    y_pred = np.argmax(y_score, axis=-1)
    return y_pred.astype(int)


def backward(params, X, y):
    y_score, X_hidden = forward(params, X)
    log_loss, delta_out = softmax_cross_entropy(y_score, y)

    back, coef_out, intercept_out = linear_backward(delta_out, X_hidden, params["W2"])
    grads = {"W2": coef_out, "b2": intercept_out}

    delta_hidden = sigmoid_backward(back, X_hidden)
    _, coef_hidden, intercept_hidden = linear_backward(delta_hidden, X, params["W1"])
    grads.update(W1=coef_hidden, b1=intercept_hidden)

    return log_loss, grads


def sgd_step(params, grads, lr):
    return {name: value - lr * grads[name] for name, value in params.items()}


def train(params, X, y, orders, lr, batch_size):
    n_epochs, n_samples = orders.shape
    cuts = np.arange(batch_size, n_samples, batch_size)
    loss_curve = np.full(n_epochs, np.nan)

    for epoch in range(n_epochs):
        X_batches = np.split(X[orders[epoch]], cuts)
        y_batches = np.split(y[orders[epoch]], cuts)
        for X_batch, y_batch in zip(X_batches, y_batches):
            _, grads = backward(params, X_batch, y_batch)
            params = sgd_step(params, grads, lr)

        y_score, _ = forward(params, X)
        loss_curve[epoch], _ = softmax_cross_entropy(y_score, y)

    return params, loss_curve


def fit_digits(X, y, rng):
    scaler = Scaler().fit(X)
    orders = np.vstack([rng.permutation(len(X)) for _ in range(HPARAMS["epochs"])])
    clf = init_params(X.shape[1], HPARAMS["hidden"], np.unique(y).size, rng)
    clf, _ = train(clf, scaler.transform(X), y, orders, HPARAMS["lr"], HPARAMS["batch"])
    return scaler.absorb_into(clf)
