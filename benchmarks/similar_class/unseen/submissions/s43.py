import numpy as np

# settings
HIDDEN = 42
EPOCHS = 30
LEARNING_RATE = 0.65
BATCH = 20

def sigmoid(a):
    return np.exp(a) / (1 + np.exp(a))

def sigmoid_backward(grad_z, z):
    return grad_z * (1 - z) * z

def linear(X, W, b):
    return np.dot(X, W) + b

def linear_backward(grad_out, X, W):
    return np.dot(grad_out, W.T), np.dot(X.T, grad_out), np.sum(grad_out, axis=0)

def softmax(scores):
    # take off the max so exp does not blow up
    row_max = np.max(scores, axis=1, keepdims=True)
    exp_scores = np.exp(scores - row_max)
    row_sum = np.sum(exp_scores, axis=1, keepdims=True)
    probabilities = exp_scores / row_sum
    return probabilities

def softmax_cross_entropy(scores, y):
    num_examples = len(y)
    grad_scores = softmax(scores)
    grad_scores[np.arange(num_examples), y] -= 1
    grad_scores /= num_examples

    # loss
    stable = scores - np.max(scores, axis=1, keepdims=True)
    log_sum = np.log(np.sum(np.exp(stable), axis=1))
    log_correct = stable[np.arange(num_examples), y] - log_sum
    loss = -np.sum(log_correct) / num_examples
    return loss, grad_scores

def get_r(fan_in, fan_out):
    return np.sqrt(6 / (fan_in + fan_out))

def init_params(n_in, n_hidden, n_out, rng):
    params = {}
    params['W1'] = rng.uniform(-get_r(n_in, n_hidden), get_r(n_in, n_hidden), (n_in, n_hidden))
    params['b1'] = np.zeros(n_hidden)
    params['W2'] = rng.uniform(-get_r(n_hidden, n_out), get_r(n_hidden, n_out), (n_hidden, n_out))
    params['b2'] = np.zeros(n_out)
    return params

def forward(params, X):
    hidden = linear(X, params['W1'], params['b1'])
    hidden = sigmoid(hidden)
    scores = linear(hidden, params['W2'], params['b2'])
    return scores, hidden

def predict(params, X):
    scores, hidden = forward(params, X)
    labels = np.argmax(scores, axis=1)
    return labels

def backward(params, X, y):
    scores, hidden = forward(params, X)
    loss, grad = softmax_cross_entropy(scores, y)
    grad, w2, b2 = linear_backward(grad, hidden, params['W2'])
    grad = sigmoid_backward(grad, hidden)
    grad, w1, b1 = linear_backward(grad, X, params['W1'])
    return loss, {'W1': w1, 'b1': b1, 'W2': w2, 'b2': b2}

def sgd_step(params, grads, lr):
    for name in grads:
        params[name] -= grads[name] * lr
    return params

def train(params, X, y, orders, lr, batch_size):
    losses = []
    for epoch_order in orders:
        # split into minibatches
        batches = [epoch_order[i:i + batch_size] for i in range(0, len(epoch_order), batch_size)]
        for batch in batches:
            X_batch = X[batch]
            y_batch = y[batch]
            batch_loss, grads = backward(params, X_batch, y_batch)
            params = sgd_step(params, grads, lr)
        full_loss, _ = backward(params, X, y)
        losses.append(full_loss)
    return params, losses

def fit_digits(X, y, rng):
    num_examples, num_pixels = X.shape
    orders = [rng.permutation(num_examples) for epoch in range(EPOCHS)]
    params = init_params(num_pixels, HIDDEN, 10, rng)
    trained, losses = train(params, X, y, np.array(orders), LEARNING_RATE, BATCH)
    return trained


def demo():
    """Train your network on 1,000 digits, test it on the other 300, and draw what it learned."""
    import course_data
    import course_plots

    course_plots.explain_unwritten_code()
    X, y = course_data.load_digits()
    X_test, y_test = X[1000:], y[1000:]
    model = fit_digits(X[:1000], y[:1000], np.random.default_rng(0))
    predicted = np.asarray(predict(model, X_test))
    wrong = predicted != y_test
    print(f"Accuracy on {len(y_test)} unseen digits: {1 - wrong.mean():.1%}")

    # A small experiment on 200 digits: one starting point, three learning rates.
    in_file_order = np.tile(np.arange(200), (20, 1))
    curves = {}
    for rate in (0.05, 0.5, 15):
        start = init_params(64, 8, 10, np.random.default_rng(0))
        _, curves[f"lr = {rate}"] = train(start, X[:200], y[:200], in_file_order, rate, 20)

    axes = course_plots.panels(2, 2)
    course_plots.draw_losses(axes[0], curves, title="A small network at three learning rates")
    course_plots.draw_weights(axes[1], model["W1"])
    course_plots.draw_confusion(axes[2], predicted, y_test)
    captions = [f"{guess}, not {label}" for guess, label in zip(predicted[wrong], y_test[wrong])]
    course_plots.draw_digits(axes[3], X_test[wrong][:24], captions, title="Digits it got wrong", columns=6)
    course_plots.show("neural_net.png")


if __name__ == "__main__":
    demo()
