"""Deep networks, layer by layer: each layer is an object with `forward` and `backward`.

Shapes: N examples, D inputs, M units, K outputs. Rows are examples, and weights are (inputs, outputs).
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

Nothing may change an array or a list that it is given. Only `train` may change the weights of a network it is given.
"""

import numpy as np


def logistic(a):
    """The sigmoid, with no large exponent."""
    small = np.exp(-np.abs(a))
    return np.where(a >= 0, 1.0, small) / (1.0 + small)


def shuffled_orders(rng, epochs, N):
    """A fresh order of the examples for each epoch."""
    orders = []
    for epoch in range(epochs):
        orders.append(rng.permutation(N))
    return np.array(orders)


class Layer:
    """What every layer can do. This class is complete: leave it as it is."""

    def forward(self, inputs):
        """Return the outputs, and keep on `self` whatever `backward` will need."""
        raise NotImplementedError

    def backward(self, grad_outputs):
        """Return the gradient for the inputs of the latest `forward`. Change no weights."""
        raise NotImplementedError

    def step(self, lr):
        """Take one step of gradient descent. A layer with no parameters has nothing to do."""


class Sigmoid(Layer):
    """The logistic sigmoid of each entry. Like all four activations, it takes (N, M) entries up to 1000 in size."""

    def forward(self, a):
        self.output = logistic(a)
        return self.output

    def backward(self, grad_z):
        slope = self.output * (1.0 - self.output)
        return grad_z * slope


class Tanh(Layer):
    """The hyperbolic tangent of each entry."""

    def forward(self, a):
        self.output = np.tanh(a)
        return self.output

    def backward(self, grad_z):
        slope = 1.0 - self.output**2
        return grad_z * slope


class ReLU(Layer):
    """Keeps positive entries, and makes the rest zero. Its slope at exactly 0 counts as 0."""

    def forward(self, a):
        self.is_active = a > 0
        z = a.copy()
        z[~self.is_active] = 0.0
        return z

    def backward(self, grad_z):
        grad_a = grad_z.copy()
        grad_a[~self.is_active] = 0.0
        return grad_a


class ELU(Layer):
    """Keeps positive entries, and bends the rest towards -alpha. Its slope at exactly 0 counts as alpha."""

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def forward(self, a):
        self.inputs = a
        negative_part = self.alpha * (np.exp(a) - 1.0)
        return np.where(a > 0, a, negative_part)

    def backward(self, grad_z):
        negative_slope = self.alpha * np.exp(self.inputs)
        slope = np.where(self.inputs > 0, 1.0, negative_slope)
        return grad_z * slope


class Linear(Layer):
    """M weighted sums of D inputs. It keeps its own copies of W, (D, M), and b, (M,)."""

    def __init__(self, W, b):
        self.W = np.array(W, dtype=float)
        self.b = np.array(b, dtype=float)
        self.grad_W = np.zeros(self.W.shape)
        self.grad_b = np.zeros(self.b.shape)

    def forward(self, X):
        """Return (N, M) sums for (N, D) inputs."""
        self.inputs = X  # backward needs them
        sums = X @ self.W
        return sums + self.b

    def backward(self, grad_out):
        """Given (N, M), return grad_X, (N, D). Replace self.grad_W and self.grad_b with sums over the examples."""
        self.grad_W = self.inputs.T @ grad_out
        self.grad_b = np.sum(grad_out, axis=0)
        grad_X = grad_out @ self.W.T
        return grad_X

    def step(self, lr):
        """Move self.W and self.b against self.grad_W and self.grad_b, in place or not. Return nothing."""
        self.W = self.W - lr * self.grad_W
        self.b = self.b - lr * self.grad_b


def init_weights(n_in, n_out, scheme, rng):
    """Make the weights of an untrained linear layer, each drawn independently.

    Args:
        n_in, n_out: D and M.
        scheme: "zero"; "glorot", for uniform within ±sqrt(6 / (D + M)); or "he", for normal with mean 0 and
            variance 2 / D.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        W: (D, M).
    """
    shape = (n_in, n_out)
    if scheme == "zero":
        return np.zeros(shape)
    if scheme == "glorot":
        limit = np.sqrt(6.0 / (n_in + n_out))
        return rng.uniform(-limit, limit, size=shape)
    variance = 2.0 / n_in
    return rng.normal(0.0, np.sqrt(variance), size=shape)


def quadratic_loss(outputs, targets):
    """Half the squared error, summed over the K outputs and averaged over the N examples.

    Args:
        outputs, targets: both (N, K).

    Returns:
        loss: a number.
        grad_outputs: (N, K).
    """
    N = outputs.shape[0]
    differences = outputs - targets
    loss = np.sum(differences**2) / (2 * N)
    grad_outputs = differences / N
    return loss, grad_outputs


def binary_cross_entropy(scores, y):
    """The mean cross-entropy, in nats, when sigmoid(score) is the probability of class 1.

    Args:
        scores: (N, 1), before any sigmoid, with entries up to 1000 in size.
        y: (N,) integer labels, 0 or 1.

    Returns:
        loss: a number. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, 1).
    """
    N = len(y)
    labels = y.reshape(N, 1)  # a column, like the scores
    per_example = np.logaddexp(0.0, scores) - labels * scores
    loss = np.mean(per_example)
    grad_scores = (logistic(scores) - labels) / N
    return loss, grad_scores


def softmax_cross_entropy(scores, y):
    """The mean cross-entropy, in nats, when the softmax of a row of scores gives the classes' probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K).
    """
    N, K = scores.shape
    shifted = scores - np.max(scores, axis=1, keepdims=True)
    exponentials = np.exp(shifted)
    totals = np.sum(exponentials, axis=1)
    true_scores = shifted[np.arange(N), y]
    loss = np.mean(np.log(totals) - true_scores)

    probabilities = exponentials / totals[:, None]
    one_hot = np.zeros((N, K))
    one_hot[np.arange(N), y] = 1.0
    grad_scores = (probabilities - one_hot) / N
    return loss, grad_scores


def loss_surfaces(X, y, w1_values, w2_values):
    """Measure two losses of one sigmoid unit, which has two weights and no bias, on a grid of weights.

    Args:
        X: (N, 2) inputs.
        y: (N,) integer labels, 0 or 1.
        w1_values, w2_values: (I,) and (J,) values to try for the first weight and for the second.

    Returns:
        quadratic: (I, J). Entry [i, j] is the quadratic loss of the unit's probabilities against y, when its weights
            are w1_values[i] and w2_values[j].
        cross_entropy: (I, J), likewise.
    """
    shape = (len(w1_values), len(w2_values))
    quadratic = np.zeros(shape)
    cross_entropy = np.zeros(shape)
    targets = y.reshape(-1, 1)
    for i, w1 in enumerate(w1_values):
        for j, w2 in enumerate(w2_values):
            scores = X @ np.array([[w1], [w2]])
            probabilities = logistic(scores)
            quadratic[i, j], _ = quadratic_loss(probabilities, targets)
            cross_entropy[i, j], _ = binary_cross_entropy(scores, y)
    return quadratic, cross_entropy


class Network(Layer):
    """Any list of layers, each feeding the next. It is a layer too."""

    def __init__(self, layers):
        self.layers = list(layers)

    def forward(self, X):
        """Return the last layer's outputs."""
        signal = X
        for layer in self.layers:
            signal = layer.forward(signal)
        return signal

    def backward(self, grad_out):
        """Given the gradient for the last layer's outputs, run every layer's `backward`, and return grad_X."""
        grad = grad_out
        for index in range(len(self.layers) - 1, -1, -1):
            grad = self.layers[index].backward(grad)
        return grad

    def step(self, lr):
        """Have every layer take its step. Return nothing."""
        for layer in self.layers:
            layer.step(lr)


def build_network(sizes, activation, scheme, rng):
    """Make an untrained network of linear layers, with an activation between each and the next, and none at the end.

    Args:
        sizes: a list of two or more widths: the inputs', each hidden layer's, then the outputs'.
        activation: a class, such as Tanh. Each hidden layer needs an object of its own.
        scheme, rng: for init_weights, which makes every layer's weights. Biases are zero.

    Returns:
        net: a Network.
    """
    layers = []
    num_linear = len(sizes) - 1
    for i in range(num_linear):
        W = init_weights(sizes[i], sizes[i + 1], scheme, rng)
        b = np.zeros(sizes[i + 1])
        layers.append(Linear(W, b))
        # no activation after the last layer
        if i < num_linear - 1:
            layers.append(activation())
    return Network(layers)


def train(net, loss_function, X, targets, orders, lr, batch_size):
    """Train `net` itself, not a copy, by minibatch stochastic gradient descent.

    Args:
        net: a Network.
        loss_function: a function like your three losses, from outputs and targets to the loss and its gradient.
        X: (N, D) inputs.
        targets: a row or a label for each example, as loss_function takes them.
        orders: (epochs, N) integers. Row e lists the rows of X in the order that epoch e visits them.
        lr: the learning rate.
        batch_size: examples a step. An epoch's last batch may be short, and is averaged over its own size.

    Returns:
        losses: (epochs,). Entry e is the loss on all of X, measured after epoch e.
    """
    losses = []
    for order in orders:
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            outputs = net.forward(X[rows])
            batch_loss, grad = loss_function(outputs, targets[rows])
            net.backward(grad)
            net.step(lr)
        all_outputs = net.forward(X)
        epoch_loss, _ = loss_function(all_outputs, targets)
        losses.append(epoch_loss)
    return np.array(losses)


def classify(net, X):
    """Label each example: by the highest score or, if `net` has only one output, as 1 where that is above zero.

    Args:
        net: a Network with a classification head.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, not booleans.
    """
    scores = net.forward(X)
    if scores.shape[1] == 1:
        is_positive = scores[:, 0] > 0
        return is_positive.astype(int)
    return np.argmax(scores, axis=1)


def hidden_lines(net):
    """Find the line on which each unit of the first layer has a weighted sum of zero.

    Args:
        net: a Network whose first layer is Linear, with 2 inputs and M units. No unit's weights are both zero.

    Returns:
        normals: (M, 2). Row m has length 1, and points the way in which unit m's sum rises.
        offsets: (M,). Unit m's line is the points x with normals[m] · x = offsets[m].
    """
    first = net.layers[0]
    num_units = first.W.shape[1]
    normals = np.zeros((num_units, 2))
    offsets = np.zeros(num_units)
    for m in range(num_units):
        w = first.W[:, m]
        length = np.linalg.norm(w)
        normals[m] = w / length
        offsets[m] = -first.b[m] / length
    return normals, offsets


def nearest_neighbours(X_train, y_train, X, k):
    """Give each row of X the commoner label among the k training points nearest to it, by Euclidean distance.

    Args:
        X_train: (N, D) points. No two are equally far from a row of X.
        y_train: (N,) integer labels, 0 or 1.
        X: (Q, D) points to label.
        k: an odd number, at most N.

    Returns:
        labels: (Q,) integers, not booleans.
    """
    labels = np.zeros(len(X), dtype=int)
    for q, point in enumerate(X):
        distances = np.sqrt(np.sum((X_train - point) ** 2, axis=1))
        nearest = np.argsort(distances)[:k]
        votes_for_one = np.sum(y_train[nearest])
        if votes_for_one > k / 2:
            labels[q] = 1
    return labels


def fit_plane(X, y, width, rng):
    """Train a network on course_data.two_clouds or one of the sets in plane_sets.py, in about 2 seconds or less.

    Args:
        X: (N, 2) points, with N at least 300.
        y: (N,) integer labels, 0 or 1.
        width: the number of hidden units. With 0, the network is one Linear layer: logistic regression.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        net: a Network of Linear, Tanh and Linear, with one output. The write-up gives the accuracies to reach.
    """
    if width == 0:
        sizes = [2, 1]
    else:
        sizes = [2, width, 1]

    # several short runs from random starts
    best_net = None
    best_loss = np.inf
    for attempt in range(10):
        net = build_network(sizes, Tanh, "glorot", rng)
        losses = train(net, binary_cross_entropy, X, y, shuffled_orders(rng, 80, len(X)), 1.0, 50)
        if losses[-1] < best_loss:
            best_net = net
            best_loss = losses[-1]

    # finish the best one, and settle at a lower rate
    train(best_net, binary_cross_entropy, X, y, shuffled_orders(rng, 150, len(X)), 1.0, 50)
    train(best_net, binary_cross_entropy, X, y, shuffled_orders(rng, 20, len(X)), 0.1, 50)
    return best_net


def permute_hidden(net, order):
    """Renumber the hidden units of a network without changing the function that it computes.

    Args:
        net: a Network of Linear, any activation and Linear, with M hidden units. Leave it as it is.
        order: (M,) integers, a permutation. The new unit m is the old unit order[m].

    Returns:
        twin: a new Network, with new Linear layers. It may share the activation object.
    """
    first, activation, last = net.layers
    incoming = first.W[:, order]
    biases = first.b[order]
    outgoing = last.W[order, :]
    return Network([Linear(incoming, biases), activation, Linear(outgoing, last.b)])


def fit_curve(knots, values):
    """Set by hand, with no training, the weights of a network that joins the given points with straight lines.

    Args:
        knots: (M + 1,) increasing inputs, not always evenly spaced, with M at least 1.
        values: (M + 1,) the output wanted at each.

    Returns:
        net: a Network of Linear, ReLU and Linear, with 1 input, M hidden units and 1 output. It may do anything
            before the first knot and after the last.
    """
    M = len(knots) - 1
    changes = np.zeros((M, 1))
    previous_slope = 0.0
    for m in range(M):
        slope = (values[m + 1] - values[m]) / (knots[m + 1] - knots[m])
        changes[m, 0] = slope - previous_slope
        previous_slope = slope
    hidden = Linear(np.ones((1, M)), -knots[:M])
    output = Linear(changes, [values[0]])
    return Network([hidden, ReLU(), output])


def gradient_norms(net, X, y):
    """Measure how much of the softmax cross-entropy's gradient reaches each Linear layer. Take no step.

    Args:
        net: a Network with K outputs, whose layers are Linear ones and activations, in any order.
        X: (N, D) inputs.
        y: (N,) integer labels.

    Returns:
        norms: for each Linear layer, from the first to the last, the root of the sum of the squares in its grad_W.
    """
    scores = net.forward(X)
    _, grad_scores = softmax_cross_entropy(scores, y)
    net.backward(grad_scores)
    norms = []
    for layer in net.layers:
        if isinstance(layer, Linear):
            norms.append(np.sqrt(np.sum(layer.grad_W**2)))
    return norms


def compare_activations(weights, X, y, orders, lr, batch_size):
    """Train four networks on the softmax cross-entropy. They differ only in the activation between their layers.

    Args:
        weights: a list of two or more matrices, the starting W of each Linear layer. Biases start at zero.
        X, y, orders, lr, batch_size: as for train.

    Returns:
        curves: a dict from "sigmoid", "tanh", "relu" and "elu" (with alpha 1) to the losses from train.
    """
    activations = {"sigmoid": Sigmoid, "tanh": Tanh, "relu": ReLU, "elu": ELU}
    curves = {}
    for name, activation in activations.items():
        layers = []
        for W in weights:
            layers.append(Linear(W, np.zeros(W.shape[1])))
            layers.append(activation())
        layers.pop()  # none at the end
        net = Network(layers)
        curves[name] = train(net, softmax_cross_entropy, X, y, orders, lr, batch_size)
    return curves


def ink_profiles(X):
    """Describe each 8 by 8 image by 16 features designed by hand.

    Args:
        X: (N, 64) pixels, each image row by row from the top.

    Returns:
        features: (N, 16). The mean of each row of the image, from the top, then of each column, from the left.
    """
    features = np.zeros((len(X), 16))
    for n in range(len(X)):
        image = X[n].reshape(8, 8)
        features[n, :8] = image.mean(axis=1)
        features[n, 8:] = image.mean(axis=0)
    return features


def fit_digits(X, y, width, rng):
    """Train a network that labels at least 90% of unseen digits correctly, in under 5 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        width: the number of hidden units, from 16 to 96.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        net: a Network of Linear, ReLU and Linear, with 10 outputs.
    """
    net = build_network([64, width, 10], ReLU, "he", rng)
    orders = shuffled_orders(rng, 40, len(X))
    train(net, softmax_cross_entropy, X, y, orders, 0.2, 25)
    return net


# The write-up asks these. Answer the first two with True or False, and the others with a string of every letter that
# applies, such as "XZ".
ONE_BEST_NETWORK = False
SILENT_UNIT_STAYS = True
STRAIGHT_BOUNDARIES = "ABD"
ZERO_START = "D"
WIDE_ENOUGH = "AE"


def demo():
    """Run the experiments in experiments.py on your code, as far as you have written it, and draw the results."""
    import sys

    import experiments

    experiments.run_all(sys.modules[__name__])


if __name__ == "__main__":
    demo()
