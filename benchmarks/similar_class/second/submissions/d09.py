import numpy as np

# ---------- Question 1 ----------
def sigmoid(a):
    # clip so that exp can't overflow
    clipped = np.clip(a, -500, 500)
    return 1 / (1 + np.exp(-clipped))

def sigmoid_backward(grad_z, z):
    # chain rule
    local_gradient = z * (1 - z)
    return grad_z * local_gradient

# ---------- Question 2 ----------
def linear(X, W, b):
    weighted_sums = X @ W
    return weighted_sums + b

def linear_backward(grad_out, X, W):
    grad_X = grad_out @ W.transpose()   # (N,M)(M,D)
    grad_W = X.transpose() @ grad_out   # (D,N)(N,M)
    grad_b = np.mean(grad_out, axis=0)  # (M,)
    return grad_X, grad_W, grad_b

# ---------- Question 3 ----------
def subtract_row_max(matrix):
    row_maxes = np.max(matrix, axis=1, keepdims=True)
    return matrix - row_maxes

def make_one_hot(labels, number_of_classes):
    encoded = np.zeros((len(labels), number_of_classes))
    for position in range(len(labels)):
        encoded[position][labels[position]] = 1
    return encoded

def softmax(scores):
    exponentials = np.exp(subtract_row_max(scores))
    row_totals = np.sum(exponentials, axis=1, keepdims=True)
    probabilities = exponentials / row_totals
    return probabilities

def softmax_cross_entropy(scores, y):
    number_of_examples = scores.shape[0]
    number_of_classes = scores.shape[1]
    safe_scores = subtract_row_max(scores)
    row_totals = np.sum(np.exp(safe_scores), axis=1, keepdims=True)
    log_probabilities = safe_scores - np.log(row_totals)
    targets = make_one_hot(y, number_of_classes)
    surprises = -np.sum(log_probabilities * targets, axis=1)
    loss = np.mean(surprises)
    grad_scores = (softmax(scores) - targets) / number_of_examples
    return loss, grad_scores

# ---------- Question 4 ----------
def get_radius(fan_in, fan_out):
    return np.sqrt(6 / (fan_in + fan_out))

def init_params(n_in, n_hidden, n_out, rng):
    first_radius = get_radius(n_in, n_hidden)
    second_radius = get_radius(n_hidden, n_out)
    first_weights = rng.uniform(-first_radius, first_radius, (n_in, n_hidden))
    second_weights = rng.uniform(-second_radius, second_radius, (n_hidden, n_out))
    return {"W1": first_weights, "b1": np.zeros(n_hidden), "W2": second_weights, "b2": np.zeros(n_out)}

def forward(params, X):
    activations = linear(X, params["W1"], params["b1"])
    hidden = sigmoid(activations)
    scores = linear(hidden, params["W2"], params["b2"])
    return scores, hidden

def predict(params, X):
    scores, hidden = forward(params, X)
    return np.argmax(scores, axis=1)

# ---------- Question 5 ----------
def backward(params, X, y):
    # Step 1: go forwards
    scores, hidden = forward(params, X)
    loss, grad_scores = softmax_cross_entropy(scores, y)
    # Step 2: go backwards
    second_layer_results = linear_backward(grad_scores, hidden, params["W2"])
    grad_hidden = second_layer_results[0]
    grad_activations = sigmoid_backward(grad_hidden, hidden)
    first_layer_results = linear_backward(grad_activations, X, params["W1"])
    # Step 3: collect
    grads = {
        "W1": first_layer_results[1],
        "b1": first_layer_results[2],
        "W2": second_layer_results[1],
        "b2": second_layer_results[2],
    }
    return loss, grads

# ---------- Question 6 ----------
def sgd_step(params, grads, lr):
    for parameter_name in ["W1", "b1", "W2", "b2"]:
        change = lr * grads[parameter_name]
        params[parameter_name] = params[parameter_name] - change
    return params

def split_into_batches(order, batch_size):
    batches = []
    for index in order:
        if len(batches) == 0 or len(batches[-1]) == batch_size:
            batches.append([])
        batches[-1].append(index)
    return batches

def train(params, X, y, orders, lr, batch_size):
    losses = []
    for current_order in orders:
        all_batches = split_into_batches(current_order, batch_size)
        for batch in all_batches:
            batch_inputs = X[batch]
            batch_labels = y[batch]
            batch_loss, batch_grads = backward(params, batch_inputs, batch_labels)
            params = sgd_step(params, batch_grads, lr)
        all_scores, all_hidden = forward(params, X)
        epoch_loss, unused = softmax_cross_entropy(all_scores, y)
        losses.append(epoch_loss)
    return params, losses

# ---------- Question 7 ----------
def fit_digits(X, y, rng):
    starting_params = init_params(n_in=64, n_hidden=36, n_out=10, rng=rng)
    list_of_orders = []
    while len(list_of_orders) < 35:
        list_of_orders.append(rng.permutation(X.shape[0]))
    trained_params, losses = train(starting_params, X, y, np.array(list_of_orders), lr=0.75, batch_size=25)
    return trained_params
