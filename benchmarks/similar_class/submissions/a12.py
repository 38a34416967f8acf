import numpy as np


def sigmoid(a):
    # Formula from section 1 of the handout
    denominator = 1 + np.exp(-a)
    return 1 / denominator


def sigmoid_backward(grad_z, z):
    # Chain rule. Remember z is already the sigmoid output
    return grad_z * z * (1 - z)


def linear(X, W, b):
    # Multiply the inputs by the weights
    weighted_sum = X @ W
    # Then add the bias (numpy broadcasts it)
    weighted_sum_with_bias = weighted_sum + b
    return weighted_sum_with_bias


def linear_backward(grad_out, X, W):
    gradient_of_inputs = grad_out @ W.T
    gradient_of_weights = X.T @ grad_out
    # One number for every column
    gradient_of_bias = np.array([column.sum() for column in grad_out.T])
    return gradient_of_inputs, gradient_of_weights, gradient_of_bias


def softmax(scores):
    number_of_rows = scores.shape[0]
    # Step 1: find the maximum in each row
    row_maximums = scores.max(axis=1)
    row_maximums = row_maximums.reshape((number_of_rows, 1))
    # Step 2: subtract it and exponentiate
    safe_scores = scores - row_maximums
    exponentials = np.exp(safe_scores)
    # Step 3: divide by the totals
    row_totals = exponentials.sum(axis=1)
    row_totals = row_totals.reshape((number_of_rows, 1))
    return exponentials / row_totals


def softmax_cross_entropy(scores, y):
    number_of_rows = scores.shape[0]
    probabilities = softmax(scores)
    row_maximums = scores.max(axis=1)
    all_log_probabilities = np.zeros(number_of_rows)
    # Work out log p for the true class of every example
    for row_number in range(number_of_rows):
        true_class = y[row_number]
        safe_row = scores[row_number] - row_maximums[row_number]
        row_total = np.exp(safe_row).sum()
        all_log_probabilities[row_number] = safe_row[true_class] - np.log(row_total)
    loss = -all_log_probabilities.mean()
    # The gradient is (p - t) / N
    grad_scores = probabilities.copy()
    for row_number, true_class in enumerate(y):
        grad_scores[row_number, true_class] -= 1.0
    grad_scores = grad_scores / number_of_rows
    return loss, grad_scores


def init_params(n_in, n_hidden, n_out, rng):
    # First layer
    first_shape = (n_in, n_hidden)
    first_limit = np.sqrt(6 / (n_in + n_hidden))
    first_weights = rng.uniform(-first_limit, first_limit, first_shape)
    first_bias = np.zeros(n_hidden)
    # Second layer
    second_shape = (n_hidden, n_out)
    second_limit = np.sqrt(6 / (n_hidden + n_out))
    second_weights = rng.uniform(-second_limit, second_limit, second_shape)
    second_bias = np.zeros(n_out)
    params = {
        "W1": first_weights,
        "b1": first_bias,
        "W2": second_weights,
        "b2": second_bias,
    }
    return params


def forward(params, X):
    first_layer_output = linear(X=X, W=params["W1"], b=params["b1"])
    hidden = sigmoid(first_layer_output)
    scores = linear(X=hidden, W=params["W2"], b=params["b2"])
    return scores, hidden


def predict(params, X):
    scores, hidden = forward(params, X)
    best_classes = scores.argmax(axis=1)
    return best_classes


def backward(params, X, y):
    grads = {}
    # Forward pass first
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    # Undo the second layer
    second_layer_results = linear_backward(grad_out=grad_scores, X=hidden, W=params["W2"])
    grads["W2"] = second_layer_results[1]
    grads["b2"] = second_layer_results[2]
    # Undo the sigmoid
    grad_before_sigmoid = sigmoid_backward(grad_z=second_layer_results[0], z=hidden)
    # Undo the first layer
    first_layer_results = linear_backward(grad_out=grad_before_sigmoid, X=X, W=params["W1"])
    grads["W1"] = first_layer_results[1]
    grads["b1"] = first_layer_results[2]
    return loss, grads


def sgd_step(params, grads, lr):
    for parameter_name in params:
        current_value = params[parameter_name]
        gradient = grads[parameter_name]
        new_value = current_value - lr * gradient
        params[parameter_name] = new_value
    return params


def split_into_batches(order, batch_size):
    # e.g. [3,0,4,1,2] with size 2 gives [[3,0],[4,1],[2]]
    batches = []
    for position, example_number in enumerate(order):
        if position % batch_size == 0:
            batches.append([])
        batches[-1].append(example_number)
    return batches


def train(params, X, y, orders, lr, batch_size):
    loss_after_each_epoch = []
    for current_order in orders:
        batches = split_into_batches(current_order, batch_size)
        for batch in batches:
            inputs_in_batch = X[batch]
            labels_in_batch = y[batch]
            batch_loss, grads = backward(params, inputs_in_batch, labels_in_batch)
            params = sgd_step(params, grads, lr)
        # Now measure on everything
        scores, hidden = forward(params, X)
        overall_loss, ignored = softmax_cross_entropy(scores, y)
        loss_after_each_epoch.append(overall_loss)
    return params, loss_after_each_epoch


def fit_digits(X, y, rng):
    number_of_examples, number_of_pixels = X.shape
    starting_params = init_params(n_in=number_of_pixels, n_hidden=48, n_out=10, rng=rng)
    list_of_orders = []
    for epoch_number in range(40):
        shuffled_indices = rng.permutation(number_of_examples)
        list_of_orders.append(shuffled_indices)
    final_params, losses = train(starting_params, X, y, np.array(list_of_orders), lr=0.5, batch_size=20)
    return final_params
