import numpy as np


def sigmoid(a):
    """Logistic function, elementwise."""
    return 1.0 / (1.0 + np.exp(-a))


def sigmoid_backward(grad_z, z):
    """dL/da given dL/dz."""
    return grad_z * (z * (1.0 - z))


def linear(X, W, b):
    """Affine map."""
    return X @ W + b


def linear_backward(grad_out, X, W):
    """Gradients of the affine map."""
    return (
        grad_out @ W.T,
        X.T @ grad_out,
        grad_out.sum(axis=0),
    )


def log_softmax(scores):
    """Stable log-probabilities."""
    c = scores.max(axis=1, keepdims=True)
    log_total = np.log(np.exp(scores - c).sum(axis=1, keepdims=True))
    return (scores - c) - log_total


def softmax(scores):
    """Row-wise probabilities."""
    return np.exp(log_softmax(scores))


def cross_entropy(scores, y):
    """The loss alone, for when no gradient is wanted."""
    return -np.mean(log_softmax(scores)[np.arange(len(y)), y])


def softmax_cross_entropy(scores, y):
    """Loss and gradient."""
    t = np.eye(scores.shape[1])[y]
    return cross_entropy(scores, y), (softmax(scores) - t) / len(y)


def init_params(n_in, n_hidden, n_out, rng):
    """Uniform weights, zero biases."""
    shapes = {"W1": (n_in, n_hidden), "b1": (n_hidden,), "W2": (n_hidden, n_out), "b2": (n_out,)}
    params = {}
    for key, shape in shapes.items():
        if key.startswith("b"):
            params[key] = np.zeros(shape)
        else:
            r = np.sqrt(6 / (shape[0] + shape[1]))
            params[key] = rng.uniform(-r, r, shape)
    return params


def forward(params, X):
    """Scores and hidden activations."""
    A = linear(X, params["W1"], params["b1"])
    Z = sigmoid(A)
    return linear(Z, params["W2"], params["b2"]), Z


def predict(params, X):
    """Most likely class."""
    S, _ = forward(params, X)
    return S.argmax(axis=1)


def backward(params, X, y):
    """Backprop."""
    S, Z = forward(params, X)
    loss, grad_S = softmax_cross_entropy(S, y)
    grad_Z, grad_W2, grad_b2 = linear_backward(grad_S, Z, params["W2"])
    grad_A = sigmoid_backward(grad_Z, Z)
    _, grad_W1, grad_b1 = linear_backward(grad_A, X, params["W1"])
    grads = {"W2": grad_W2, "b2": grad_b2, "W1": grad_W1, "b1": grad_b1}
    return loss, grads


def check_gradient(params, X, y, key, index, h=1e-5):
    """Finite-difference estimate that I used for debugging."""
    values = []
    for sign in (+1, -1):
        nudged = {k: v.copy() for k, v in params.items()}
        nudged[key][index] += sign * h
        values.append(cross_entropy(forward(nudged, X)[0], y))
    return (values[0] - values[1]) / (2 * h)


def sgd_step(params, grads, lr):
    """One update."""
    return {key: params[key] - lr * grads[key] for key in params}


def train(params, X, y, orders, lr, batch_size):
    """Minibatch SGD."""
    losses = []
    for order in orders:
        batches = [order[i : i + batch_size] for i in range(0, len(order), batch_size)]
        for batch in batches:
            _, grads = backward(params, X[batch], y[batch])
            params = sgd_step(params, grads, lr)
        losses.append(cross_entropy(forward(params, X)[0], y))
    return params, np.array(losses)


def fit_digits(X, y, rng):
    """Train three small nets and join them into one wide one (averages their scores)."""
    members = []
    for _ in range(3):
        orders = [rng.permutation(len(y)) for _ in range(35)]
        member, _ = train(init_params(64, 32, 10, rng), X, y, orders, 1.0, 20)
        members.append(member)
    return {
        "W1": np.hstack([m["W1"] for m in members]),
        "b1": np.concatenate([m["b1"] for m in members]),
        "W2": np.vstack([m["W2"] for m in members]) / len(members),
        "b2": np.mean([m["b2"] for m in members], axis=0),
    }
