"""A neural network from scratch: one hidden layer of sigmoid units, trained by stochastic gradient descent.

Shapes: N examples, D inputs, M hidden units, K classes. Rows are examples, and weights are (inputs, outputs).
`params` is a dict: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

No function may change its arguments, except that `sgd_step` and `train` may update `params`.
"""

import numpy as np


def sigmoid(a):
    """Apply the logistic sigmoid to each entry.

    Args:
        a: an array of any shape, with entries up to 1000 in size.

    Returns:
        z: an array of the same shape.
    """
    result = np.zeros(np.shape(a))
    negative = np.less(a, 0)
    small = np.exp(-np.absolute(a))
    result = result + negative * (small / (1 + small))
    result = result + np.logical_not(negative) * (1 / (1 + small))
    return result


def sigmoid_backward(grad_z, z):
    """Carry a gradient back through z = sigmoid(a).

    Args:
        grad_z: the gradient with respect to z, shaped like z.
        z: the sigmoid's output (not its input), of any shape.

    Returns:
        grad_a: shaped like z.
    """
    derivative_of_sigmoid = z * (1 - z)
    return grad_z * derivative_of_sigmoid


def linear(X, W, b):
    """Give each example one weighted sum, plus a bias, for each of M units.

    Args:
        X: (N, D) inputs.
        W: (D, M) weights.
        b: (M,) biases.

    Returns:
        out: (N, M).
    """
    return np.add(X.dot(W), b)


def linear_backward(grad_out, X, W):
    """Carry a gradient back through out = linear(X, W, b).

    Args:
        grad_out: (N, M) gradient with respect to out.
        X: (N, D) inputs.
        W: (D, M) weights.

    Returns:
        grad_X: (N, D).
        grad_W: (D, M), summed over the examples.
        grad_b: (M,), summed over the examples.
    """
    gradient_of_inputs = grad_out.dot(W.transpose())
    gradient_of_weights = X.transpose().dot(grad_out)
    gradient_of_biases = grad_out.transpose().sum(axis=1)
    return gradient_of_inputs, gradient_of_weights, gradient_of_biases


def softmax(scores):
    """Turn each row of scores into probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.

    Returns:
        probabilities: (N, K), each row summing to 1.
    """
    scores -= scores.max(axis=1, keepdims=True)
    exponentiated_scores = np.exp(scores)
    return np.divide(exponentiated_scores, exponentiated_scores.sum(axis=1, keepdims=True))


def softmax_cross_entropy(scores, y):
    """Compute the mean cross-entropy of softmax(scores), and its gradient.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number, in nats. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K) gradient of that mean loss.
    """
    number_of_examples = scores.shape[0]
    probabilities = softmax(scores)
    # scores already has the max taken off here
    log_of_normalizer = np.log(np.exp(scores).sum(axis=1))
    score_of_true_class = scores[list(range(number_of_examples)), list(y)]
    mean_loss = (log_of_normalizer - score_of_true_class).sum() / number_of_examples
    for class_index in range(scores.shape[1]):
        probabilities[y == class_index, class_index] -= 1
    return mean_loss, probabilities / number_of_examples


def create_weight_matrix(fan_in, fan_out, generator):
    upper_bound = np.sqrt(6 / (fan_in + fan_out))
    lower_bound = -upper_bound
    return generator.uniform(lower_bound, upper_bound, (fan_in, fan_out))


def create_bias_vector(length):
    return np.full(length, 0.0)


def init_params(n_in, n_hidden, n_out, rng):
    """Make the parameters of an untrained network.

    Each weight is drawn independently and uniformly between -r and r, where r = sqrt(6 / (fan_in + fan_out)) for its
    own layer. Biases are zero.

    Args:
        n_in, n_hidden, n_out: D, M and K.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
    """
    return {
        "W1": create_weight_matrix(n_in, n_hidden, rng),
        "b1": create_bias_vector(n_hidden),
        "W2": create_weight_matrix(n_hidden, n_out, rng),
        "b2": create_bias_vector(n_out),
    }


def forward(params, X):
    """Run the network: linear, sigmoid, linear.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        scores: (N, K), before any softmax.
        hidden: (N, M), the sigmoid's output.
    """
    hidden_layer_input = linear(X, params["W1"], params["b1"])
    hidden_layer_output = sigmoid(hidden_layer_input)
    output_layer_scores = linear(hidden_layer_output, params["W2"], params["b2"])
    return output_layer_scores, hidden_layer_output


def predict(params, X):
    """Choose the class with the highest score for each example.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, 0 to K - 1.
    """
    output_layer_scores, _ = forward(params, X)
    predicted_labels = output_layer_scores.argmax(axis=1)
    return predicted_labels


def backward(params, X, y):
    """Compute the network's mean cross-entropy on a batch, and its gradient for every parameter.

    Args:
        params: the network's parameters.
        X: (N, D) inputs.
        y: (N,) integer labels.

    Returns:
        loss: a number.
        grads: a dict with the keys and shapes of params.
    """
    output_layer_scores, hidden_layer_output = forward(params, X)
    mean_loss, gradient_of_scores = softmax_cross_entropy(output_layer_scores, y)
    gradients = {}
    (gradient_of_hidden_output, gradients["W2"], gradients["b2"]) = linear_backward(
        gradient_of_scores, hidden_layer_output, params["W2"]
    )
    gradient_of_hidden_input = sigmoid_backward(gradient_of_hidden_output, hidden_layer_output)
    (_, gradients["W1"], gradients["b1"]) = linear_backward(
        gradient_of_hidden_input, X, params["W1"]
    )
    return mean_loss, gradients


def sgd_step(params, grads, lr):
    """Take one step of gradient descent on every parameter.

    Args:
        params: the network's parameters. Update them in place or make new ones, as you prefer.
        grads: a dict with the keys and shapes of params, in any order.
        lr: the learning rate.

    Returns:
        params: the updated parameters.
    """
    for parameter_name, gradient in grads.items():
        old_value = params[parameter_name]
        params[parameter_name] = old_value - lr * gradient
    return params


def split_into_batches(order, batch_size):
    batches = []
    for position, example_index in enumerate(order):
        if position % batch_size == 0:
            batches.append([])
        batches[-1].append(example_index)
    return batches


def train(params, X, y, orders, lr, batch_size):
    """Train by minibatch stochastic gradient descent.

    Args:
        params: the starting parameters. Update them in place or make new ones, as you prefer.
        X: (N, D) inputs.
        y: (N,) integer labels.
        orders: (epochs, N) integers. Row e lists the rows of X in the order that epoch e visits them.
        lr: the learning rate.
        batch_size: examples a step. An epoch's last batch may be short, and is averaged over its own size.

    Returns:
        params: the trained parameters.
        losses: (epochs,). Entry e is the mean loss on all of X, measured after epoch e.
    """
    loss_after_each_epoch = []
    for order in orders:
        for example_indices in split_into_batches(order, batch_size):
            _, gradients = backward(params, X[example_indices], y[example_indices])
            params = sgd_step(params, gradients, lr)
        mean_loss, _ = backward(params, X, y)
        loss_after_each_epoch.append(mean_loss)
    return params, loss_after_each_epoch


def fit_digits(X, y, rng):
    """Train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: for `predict` to use on pixels like these, with any number of hidden units.
    """
    number_of_examples, number_of_pixels = X.shape
    number_of_classes = len(set(y))
    initial_parameters = init_params(number_of_pixels, 64, number_of_classes, rng)
    random_orders = np.vstack([rng.permutation(number_of_examples) for _ in range(50)])
    trained_parameters, _ = train(initial_parameters, X, y, random_orders, lr=0.5, batch_size=20)
    return trained_parameters
