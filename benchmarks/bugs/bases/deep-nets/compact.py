"""Deep networks, layer by layer: each layer is an object with `forward` and `backward`.

Shapes: N examples, D inputs, M units, K outputs. Rows are examples, and weights are (inputs, outputs).
`grad_x` is the gradient of the loss with respect to `x`, and has the shape of `x`.

Nothing may change an array or a list that it is given. Only `train` may change the weights of a network it is given.
"""

import numpy as np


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
        self.z = 1 / (1 + np.exp(-a))
        return self.z

    def backward(self, grad_z):
        return grad_z * self.z * (1 - self.z)


class Tanh(Layer):
    """The hyperbolic tangent of each entry."""

    def forward(self, a):
        self.a = a
        return np.tanh(a)

    def backward(self, grad_z):
        return grad_z * (1 - np.tanh(self.a) ** 2)


class ReLU(Layer):
    """Keeps positive entries, and makes the rest zero. Its slope at exactly 0 counts as 0."""

    def forward(self, a):
        self.a = a
        return np.maximum(a, 0)

    def backward(self, grad_z):
        return grad_z * (self.a > 0)


class ELU(Layer):
    """Keeps positive entries, and bends the rest towards -alpha. Its slope at exactly 0 counts as alpha."""

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def forward(self, a):
        self.z = np.where(a > 0, a, self.alpha * np.expm1(a))
        self.pos = a > 0
        return self.z

    def backward(self, grad_z):
        return grad_z * np.where(self.pos, 1, self.z + self.alpha)


class Linear(Layer):
    """M weighted sums of D inputs. It keeps its own copies of W, (D, M), and b, (M,)."""

    def __init__(self, W, b):
        self.W = np.array(W, dtype=float)
        self.b = np.array(b, dtype=float)
        self.grad_W = np.zeros(self.W.shape)
        self.grad_b = np.zeros(self.b.shape)

    def forward(self, X):
        """Return (N, M) sums for (N, D) inputs."""
        self.X = X
        return X @ self.W + self.b

    def backward(self, grad_out):
        """Given (N, M), return grad_X, (N, D). Replace self.grad_W and self.grad_b with sums over the examples."""
        self.grad_W, self.grad_b = self.X.T @ grad_out, grad_out.sum(0)
        return grad_out @ self.W.T

    def step(self, lr):
        """Move self.W and self.b against self.grad_W and self.grad_b, in place or not. Return nothing."""
        self.W -= lr * self.grad_W
        self.b -= lr * self.grad_b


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
    if scheme == "he":
        return rng.standard_normal((n_in, n_out)) * (2 / n_in) ** 0.5
    r = (6 / (n_in + n_out)) ** 0.5
    return rng.uniform(-r, r, (n_in, n_out)) if scheme == "glorot" else np.zeros((n_in, n_out))


def quadratic_loss(outputs, targets):
    """Half the squared error, summed over the K outputs and averaged over the N examples.

    Args:
        outputs, targets: both (N, K).

    Returns:
        loss: a number.
        grad_outputs: (N, K).
    """
    d = outputs - targets
    return 0.5 * (d * d).sum(1).mean(), d / len(d)


def binary_cross_entropy(scores, y):
    """The mean cross-entropy, in nats, when sigmoid(score) is the probability of class 1.

    Args:
        scores: (N, 1), before any sigmoid, with entries up to 1000 in size.
        y: (N,) integer labels, 0 or 1.

    Returns:
        loss: a number. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, 1).
    """
    t = y[:, None]
    return (np.logaddexp(0, scores) - t * scores).mean(), (Sigmoid().forward(scores) - t) / len(t)


def softmax_cross_entropy(scores, y):
    """The mean cross-entropy, in nats, when the softmax of a row of scores gives the classes' probabilities.

    Args:
        scores: (N, K), with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        loss: a number. It is the true loss, even where a probability is too small for a float.
        grad_scores: (N, K).
    """
    s = scores - scores.max(1, keepdims=True)
    lp, T = s - np.log(np.exp(s).sum(1, keepdims=True)), np.eye(s.shape[1])[y]
    return -(T * lp).sum() / len(y), (np.exp(lp) - T) / len(y)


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
    S = w1_values[:, None, None] * X[:, 0] + w2_values[None, :, None] * X[:, 1]
    return 0.5 * ((1 / (1 + np.exp(-S)) - y) ** 2).mean(-1), (np.logaddexp(0, S) - y * S).mean(-1)


class Network(Layer):
    """Any list of layers, each feeding the next. It is a layer too."""

    def __init__(self, layers):
        self.layers = list(layers)

    def forward(self, X):
        """Return the last layer's outputs."""
        for f in self.layers:
            X = f.forward(X)
        return X

    def backward(self, grad_out):
        """Given the gradient for the last layer's outputs, run every layer's `backward`, and return grad_X."""
        for f in self.layers[::-1]:
            grad_out = f.backward(grad_out)
        return grad_out

    def step(self, lr):
        """Have every layer take its step. Return nothing."""
        for f in self.layers:
            f.step(lr)


def build_network(sizes, activation, scheme, rng):
    """Make an untrained network of linear layers, with an activation between each and the next, and none at the end.

    Args:
        sizes: a list of two or more widths: the inputs', each hidden layer's, then the outputs'.
        activation: a class, such as Tanh. Each hidden layer needs an object of its own.
        scheme, rng: for init_weights, which makes every layer's weights. Biases are zero.

    Returns:
        net: a Network.
    """
    fs = []
    for m, n in zip(sizes, sizes[1:]):
        fs += [Linear(init_weights(m, n, scheme, rng), np.zeros(n)), activation()]
    return Network(fs[:-1])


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
    L = []
    for o in orders:
        for b in (o[i : i + batch_size] for i in range(0, len(o), batch_size)):
            net.backward(loss_function(net.forward(X[b]), targets[b])[1])
            net.step(lr)
        L.append(loss_function(net.forward(X), targets)[0])
    return L


def classify(net, X):
    """Label each example: by the highest score or, if `net` has only one output, as 1 where that is above zero.

    Args:
        net: a Network with a classification head.
        X: (N, D) inputs.

    Returns:
        labels: (N,) integers, not booleans.
    """
    S = net.forward(X)
    return S.argmax(1) if S.shape[1] > 1 else (S.ravel() > 0).astype(int)


def hidden_lines(net):
    """Find the line on which each unit of the first layer has a weighted sum of zero.

    Args:
        net: a Network whose first layer is Linear, with 2 inputs and M units. No unit's weights are both zero.

    Returns:
        normals: (M, 2). Row m has length 1, and points the way in which unit m's sum rises.
        offsets: (M,). Unit m's line is the points x with normals[m] · x = offsets[m].
    """
    W, b = net.layers[0].W, net.layers[0].b
    n = np.linalg.norm(W, axis=0)
    return (W / n).T, -b / n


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
    idx = ((X[:, None] - X_train) ** 2).sum(2).argsort(1)[:, :k]
    return (y_train[idx].mean(1) > 0.5).astype(int)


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
    def run(net, epochs, lr):
        return train(net, binary_cross_entropy, X, y, [rng.permutation(len(y)) for _ in range(epochs)], lr, 50)[-1]

    nets = [build_network([2, width, 1] if width else [2, 1], Tanh, "glorot", rng) for _ in range(12)]
    best = min(nets, key=lambda net: run(net, 80, 1.0))
    run(best, 150, 1.0)
    run(best, 20, 0.1)
    return best


def permute_hidden(net, order):
    """Renumber the hidden units of a network without changing the function that it computes.

    Args:
        net: a Network of Linear, any activation and Linear, with M hidden units. Leave it as it is.
        order: (M,) integers, a permutation. The new unit m is the old unit order[m].

    Returns:
        twin: a new Network, with new Linear layers. It may share the activation object.
    """
    a, f, c = net.layers
    return Network([Linear(a.W[:, order], a.b[order]), f, Linear(c.W[order], c.b)])


def fit_curve(knots, values):
    """Set by hand, with no training, the weights of a network that joins the given points with straight lines.

    Args:
        knots: (M + 1,) increasing inputs, not always evenly spaced, with M at least 1.
        values: (M + 1,) the output wanted at each.

    Returns:
        net: a Network of Linear, ReLU and Linear, with 1 input, M hidden units and 1 output. It may do anything
            before the first knot and after the last.
    """
    c = np.diff(np.diff(values) / np.diff(knots), prepend=0)
    return Network([Linear(np.ones((1, len(c))), -knots[:-1]), ReLU(), Linear(c[:, None], values[:1])])


def gradient_norms(net, X, y):
    """Measure how much of the softmax cross-entropy's gradient reaches each Linear layer. Take no step.

    Args:
        net: a Network with K outputs, whose layers are Linear ones and activations, in any order.
        X: (N, D) inputs.
        y: (N,) integer labels.

    Returns:
        norms: for each Linear layer, from the first to the last, the root of the sum of the squares in its grad_W.
    """
    net.backward(softmax_cross_entropy(net.forward(X), y)[1])
    return [np.linalg.norm(f.grad_W) for f in net.layers if isinstance(f, Linear)]


def compare_activations(weights, X, y, orders, lr, batch_size):
    """Train four networks on the softmax cross-entropy. They differ only in the activation between their layers.

    Args:
        weights: a list of two or more matrices, the starting W of each Linear layer. Biases start at zero.
        X, y, orders, lr, batch_size: as for train.

    Returns:
        curves: a dict from "sigmoid", "tanh", "relu" and "elu" (with alpha 1) to the losses from train.
    """
    make = lambda A: Network([f for W in weights for f in (Linear(W, np.zeros(W.shape[1])), A())][:-1])
    kinds = dict(sigmoid=Sigmoid, tanh=Tanh, relu=ReLU, elu=ELU)
    return {k: train(make(A), softmax_cross_entropy, X, y, orders, lr, batch_size) for k, A in kinds.items()}


def ink_profiles(X):
    """Describe each 8 by 8 image by 16 features designed by hand.

    Args:
        X: (N, 64) pixels, each image row by row from the top.

    Returns:
        features: (N, 16). The mean of each row of the image, from the top, then of each column, from the left.
    """
    im = X.reshape(-1, 8, 8)
    return np.hstack([im.mean(2), im.mean(1)])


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
    net = build_network([X.shape[1], width, 10], ReLU, "he", rng)
    train(net, softmax_cross_entropy, X, y, np.array([rng.permutation(len(y)) for _ in range(45)]), 0.2, 20)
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
