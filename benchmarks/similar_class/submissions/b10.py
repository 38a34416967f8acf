import numpy as np

# Design parameters
CONFIG = {
    "hidden_nodes": 45,    # [-]
    "batch_length": 26,    # [samples]
    "schedule": [(25, 1.2), (15, 0.4), (5, 0.1)],   # (epochs, gain)
}
VERBOSE = False


def sigmoid(a):
    # Saturate the input to keep exp() in range
    a_sat = np.clip(a, -700.0, 700.0)
    return np.reciprocal(1.0 + np.exp(-a_sat))


def sigmoid_backward(grad_z, z):
    small_signal_gain = (1.0 - z) * z
    return small_signal_gain * grad_z


def linear(X, W, b):
    assert X.shape[1] == W.shape[0], "Inner matrix dimensions must agree"
    return np.add(X @ W, b)


def linear_backward(grad_out, X, W):
    assert grad_out.shape == (X.shape[0], W.shape[1]), "Bad gradient size"
    sens_bias = np.sum(grad_out, axis=0)
    sens_weight = X.T @ grad_out
    sens_input = grad_out @ W.T
    return sens_input, sens_weight, sens_bias


def remove_peak(signal):
    return signal - np.max(signal, axis=1, keepdims=True)


def softmax(scores):
    power = np.exp(remove_peak(scores))
    power /= np.sum(power, axis=1, keepdims=True)
    return power


def softmax_cross_entropy(scores, y):
    num_samples = scores.shape[0]
    column = y.reshape(num_samples, 1)

    level = remove_peak(scores)
    total_level = np.log(np.sum(np.exp(level), axis=1, keepdims=True))
    cost = float(np.mean(total_level - np.take_along_axis(level, column, axis=1)))

    setpoint = np.zeros_like(scores)
    np.put_along_axis(setpoint, column, 1.0, axis=1)
    error = softmax(scores) - setpoint
    return cost, error / num_samples


def init_params(n_in, n_hidden, n_out, rng):
    params = dict()
    stages = {"1": (n_in, n_hidden), "2": (n_hidden, n_out)}
    for tag, (fan_in, fan_out) in stages.items():
        limit = np.sqrt(6.0 / (fan_in + fan_out))
        params["W" + tag] = rng.uniform(-limit, +limit, (fan_in, fan_out))
        params["b" + tag] = np.zeros((fan_out,))
    return params


def forward(params, X):
    # X -->[W1,b1]--> u -->[sigmoid]--> v -->[W2,b2]--> w
    u = linear(X, params["W1"], params["b1"])
    v = sigmoid(u)
    w = linear(v, params["W2"], params["b2"])
    return w, v


def predict(params, X):
    w, _ = forward(params, X)
    return np.argmax(w, axis=1).astype(int)


def backward(params, X, y):
    w, v = forward(params, X)
    cost, feedback = softmax_cross_entropy(w, y)

    grads = dict()
    for tag, stage_input in (("2", v), ("1", X)):
        feedback, sens_weight, sens_bias = linear_backward(feedback, stage_input, params["W" + tag])
        grads.update({"W" + tag: sens_weight, "b" + tag: sens_bias})
        if tag == "2":
            feedback = sigmoid_backward(feedback, v)
    return cost, grads


def sgd_step(params, grads, lr):
    for tag, sensitivity in grads.items():
        correction = -lr * sensitivity
        params[tag] = params[tag] + correction
    return params


def train(params, X, y, orders, lr, batch_size):
    cost_log = []
    for epoch_no, sequence in enumerate(orders, start=1):
        buffer = []
        for count, sample in enumerate(sequence, start=1):
            buffer.append(sample)
            if len(buffer) == batch_size or count == len(sequence):
                _, grads = backward(params, X[buffer], y[buffer])
                params = sgd_step(params, grads, lr)
                buffer.clear()
        cost, _ = softmax_cross_entropy(forward(params, X)[0], y)
        cost_log.append(cost)
        if VERBOSE:
            print("Epoch {:3d} | cost {:8.5f}".format(epoch_no, cost))
    return params, cost_log


def fit_digits(X, y, rng):
    num_samples, num_channels = X.shape
    network = init_params(num_channels, CONFIG["hidden_nodes"], 10, rng)
    for duration, gain in CONFIG["schedule"]:
        sequences = np.stack([rng.permutation(num_samples) for _ in range(duration)])
        network, _ = train(network, X, y, sequences, gain, CONFIG["batch_length"])
    return network
