import numpy as np

# ---------------------------------------------------------------------------
# Building blocks
# ---------------------------------------------------------------------------


def sigmoid(a):
    """Logistic function. exp() may overflow to inf, in which case we get 0, as we should."""
    return (1 + np.exp(-a)) ** -1


def sigmoid_backward(grad_z, z):
    """Chain rule, elementwise."""
    dz_da = z * (1 - z)
    return grad_z * dz_da


def linear(X, W, b):
    """Affine map. The bias broadcasts over rows."""
    return np.matmul(X, W) + b


def linear_backward(grad_out, X, W):
    """Gradients with respect to inputs, weights and bias."""
    return (
        np.matmul(grad_out, W.T),
        np.matmul(X.T, grad_out),
        grad_out.sum(axis=0),
    )


def subtract_row_max(matrix):
    """Make the largest entry of each row zero."""
    return matrix - np.expand_dims(matrix.max(axis=1), 1)


def one_hot(labels, depth):
    """Encode labels as indicator rows."""
    encoded = np.zeros((len(labels), depth))
    np.put_along_axis(encoded, np.expand_dims(labels, 1), 1.0, axis=1)
    return encoded


def softmax(scores):
    """Row-wise softmax."""
    numerators = np.exp(subtract_row_max(scores))
    return numerators / np.expand_dims(numerators.sum(axis=1), 1)


def softmax_cross_entropy(scores, y):
    """Mean negative log likelihood and its gradient."""
    expected = one_hot(y, depth=scores.shape[1])
    relative = subtract_row_max(scores)
    normalizers = np.log(np.exp(relative).sum(axis=1))
    log_likelihoods = (relative * expected).sum(axis=1) - normalizers
    error = softmax(scores) - expected
    return -log_likelihoods.mean(), error / len(expected)


# ---------------------------------------------------------------------------
# Model
# ---------------------------------------------------------------------------


def make_layer(inputs, outputs, rng):
    """Return (weights, biases) for one layer."""
    spread = np.sqrt(6 / (inputs + outputs))
    weights = rng.uniform(-spread, spread, size=[inputs, outputs])
    return weights, np.zeros(outputs)


def init_params(n_in, n_hidden, n_out, rng):
    """Fresh parameters."""
    params = {}
    params["W1"], params["b1"] = make_layer(n_in, n_hidden, rng)
    params["W2"], params["b2"] = make_layer(n_hidden, n_out, rng)
    return params


def forward(params, X):
    """Scores and hidden activations."""
    activations = sigmoid(linear(X, W=params["W1"], b=params["b1"]))
    class_scores = linear(activations, W=params["W2"], b=params["b2"])
    return class_scores, activations


def predict(params, X):
    """Most probable class."""
    class_scores, _activations = forward(params, X)
    return softmax(class_scores).argmax(axis=1)


def backward(params, X, y):
    """Loss and parameter gradients."""
    class_scores, activations = forward(params, X)
    loss, score_error = softmax_cross_entropy(class_scores, y)

    activation_error, output_weights, output_biases = linear_backward(
        grad_out=score_error, X=activations, W=params["W2"]
    )
    _input_error, hidden_weights, hidden_biases = linear_backward(
        grad_out=sigmoid_backward(activation_error, activations), X=X, W=params["W1"]
    )
    return loss, {
        "W1": hidden_weights,
        "W2": output_weights,
        "b1": hidden_biases,
        "b2": output_biases,
    }


# ---------------------------------------------------------------------------
# Training
# ---------------------------------------------------------------------------


def sgd_step(params, grads, lr):
    """Move each parameter against its gradient."""
    for name, gradient in grads.items():
        params[name] -= lr * gradient
    return params


def train(params, X, y, orders, lr, batch_size):
    """Minibatch SGD over the given orderings."""
    full_batches, leftover = divmod(len(X), batch_size)
    sizes = [batch_size] * full_batches
    if leftover:
        sizes.append(leftover)

    loss_by_epoch = []
    for ordering in orders:
        cursor = 0
        for size in sizes:
            members = ordering[cursor : cursor + size]
            cursor += size
            _loss, gradients = backward(params, X[members], y[members])
            params = sgd_step(params, gradients, lr)
        epoch_loss, _gradients = backward(params, X, y)
        loss_by_epoch.append(epoch_loss)
    return params, loss_by_epoch


def fit_digits(X, y, rng):
    """Train until the loss stops improving, halving the rate at each plateau."""
    params = init_params(n_in=64, n_hidden=56, n_out=10, rng=rng)
    rate = 1.6
    previous_loss = float("inf")
    epochs_left = 150
    while epochs_left > 0 and rate > 0.05:
        ordering = rng.permutation(len(X)).reshape(1, -1)
        params, (current_loss,) = train(params, X, y, ordering, rate, batch_size=20)
        if current_loss > previous_loss:
            rate *= 0.5
        previous_loss = current_loss
        epochs_left -= 1
    return params
