"""Reverse-mode automatic differentiation: write the forward pass, and get every gradient.

An operation returns a new Tensor that remembers its `parents` and a `rule`. Given the gradient of the loss for the
result, the rule returns a tuple with the gradient for each parent, in the same order and in that parent's shape.

Rules work on numpy arrays, not Tensors. Nothing may write into an array that it was given, except that `descend` may
update `params`.
"""

import numpy as np


class Tensor:
    """An array that remembers how it was made. Leave `__init__`, `shape`, `__repr__` and `__neg__` as they are.

    Attributes:
        data: the value, a float64 array of any shape, including ().
        parents: the Tensors that it was computed from. A leaf has none.
        rule: a function from this Tensor's gradient to a tuple of its parents' gradients. A leaf has None.
        grad: None until `backward` fills it in.
    """

    __array_ufunc__ = None  # makes numpy hand `array + tensor` over to `__radd__`, and likewise for other operators

    def __init__(self, data, parents=(), rule=None):
        self.data = np.array(data, dtype=float)
        self.parents = tuple(parents)
        self.rule = rule
        self.grad = None

    @property
    def shape(self):
        return self.data.shape

    def __repr__(self):
        return f"Tensor({self.data})"

    # 1. Recording a function

    def __neg__(self):
        """-self. Every operation follows this pattern."""

        def rule(grad):
            return (-grad,)

        return Tensor(-self.data, (self,), rule)

    def exp(self):
        """e to the power of each entry."""
        z = np.exp(self.data)
        return Tensor(z, (self,), lambda grad: (grad * z,))

    def log(self):
        """The natural logarithm of each entry. Entries are positive, and may be tiny."""
        return Tensor(np.log(self.data), (self,), lambda grad: (grad / self.data,))

    def __pow__(self, p):
        """self ** p, for a plain number p other than 0. If p is a positive integer, entries may be negative or 0."""
        return Tensor(self.data**p, (self,), lambda grad: (grad * p * self.data ** (p - 1),))

    def sigmoid(self):
        """The logistic sigmoid of each entry. Value and gradient are right for entries up to 1000 in size."""
        z = np.exp(-np.logaddexp(0, -self.data))
        return Tensor(z, (self,), lambda grad: (grad * z * (1 - z),))

    # 3. Arithmetic. `other` is a Tensor, an array or a number, and either operand may be broadcast.

    def __add__(self, other):
        """self + other"""
        other = as_tensor(other)

        def rule(grad):
            return unbroadcast(grad, self.shape), unbroadcast(grad, other.shape)

        return Tensor(self.data + other.data, (self, other), rule)

    def __sub__(self, other):
        """self - other"""
        return self + -as_tensor(other)

    def __mul__(self, other):
        """self * other, entry by entry"""
        other = as_tensor(other)

        def rule(grad):
            return unbroadcast(grad * other.data, self.shape), unbroadcast(grad * self.data, other.shape)

        return Tensor(self.data * other.data, (self, other), rule)

    def __truediv__(self, other):
        """self / other, entry by entry"""
        other = as_tensor(other)
        z = self.data / other.data

        def rule(grad):
            return unbroadcast(grad / other.data, self.shape), unbroadcast(-grad * z / other.data, other.shape)

        return Tensor(z, (self, other), rule)

    def __radd__(self, other):
        """other + self, where other is an array or a number"""
        return as_tensor(other) + self

    def __rsub__(self, other):
        """other - self, where other is an array or a number"""
        return as_tensor(other) - self

    def __rmul__(self, other):
        """other * self, where other is an array or a number"""
        return as_tensor(other) * self

    def __rtruediv__(self, other):
        """other / self, where other is an array or a number"""
        return as_tensor(other) / self

    # 4. Matrix products and sums

    def __matmul__(self, other):
        """self @ other, where self is (N, D) and other is a (D, M) Tensor or array."""
        other = as_tensor(other)
        return Tensor(self.data @ other.data, (self, other), lambda grad: (grad @ other.data.T, self.data.T @ grad))

    def __rmatmul__(self, other):
        """other @ self, where other is an (N, D) array and self is (D, M)."""
        return as_tensor(other) @ self

    def sum(self, axis=None, keepdims=False):
        """Add up entries, as numpy.sum does.

        Args:
            axis: None for all entries, or one integer, which may be negative.
            keepdims: whether the summed axes stay in the result, with length 1.
        """
        kept = self.data.sum(axis=axis, keepdims=True)

        def rule(grad):
            return (np.broadcast_to(np.reshape(grad, kept.shape), self.shape).copy(),)

        return Tensor(kept if keepdims else kept.squeeze(axis), (self,), rule)

    def mean(self, axis=None, keepdims=False):
        """Average entries, as numpy.mean does. The arguments are those of `sum`."""
        count = self.data.size if axis is None else self.shape[axis]
        return self.sum(axis, keepdims) / count

    # 6. Reverse mode

    def backward(self, grad=None):
        """Set `.grad` on this Tensor and on every Tensor that it was computed from, replacing any earlier value.

        Each rule is called exactly once. The graph may be 10,000 operations deep, and is left as it was.

        Args:
            grad: the gradient of the loss for this Tensor, an array of its shape. None stands for all ones.
        """
        order = topological_order(self)
        for node in order:
            node.grad = np.zeros(node.shape)
        self.grad = np.ones(self.shape) if grad is None else grad
        for node in reversed(order):
            if node.parents:
                for parent, share in zip(node.parents, node.rule(node.grad)):
                    parent.grad = parent.grad + share


def as_tensor(value):
    """Return a Tensor as it is, and wrap an array or a number in a new leaf."""
    return value if isinstance(value, Tensor) else Tensor(value)


def unbroadcast(grad, shape):
    """Carry a gradient back through broadcasting.

    Args:
        grad: the gradient for an array after it was broadcast, with any number of axes.
        shape: that array's shape before it was broadcast, a tuple. It may be () or grad.shape.

    Returns:
        An array of exactly that shape. Each entry is the sum of the gradients for its copies.
    """
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


def topological_order(root, parents_of=lambda tensor: tensor.parents):
    """List `root` and all its ancestors, once each, with every node after all of its parents.

    It takes time linear in the number of nodes and edges, and works on graphs 10,000 deep.

    Args:
        root: a node. Nodes are Tensors or any other hashable values, such as integers.
        parents_of: a function from a node to a tuple of its parents, which may repeat. There are no cycles.

    Returns:
        A list that ends with root. Where several orders are valid, any will do.
    """
    order, seen = [], {root}
    stack = [(root, iter(parents_of(root)))]
    while stack:
        node, remaining = stack[-1]
        for parent in remaining:
            if parent not in seen:
                seen.add(parent)
                stack.append((parent, iter(parents_of(parent))))
                break
        else:
            order.append(node)
            stack.pop()
    return order


def value_and_grad(loss, params, *args):
    """Evaluate a loss, and find its gradient for every parameter.

    Args:
        loss: a function, called once as loss(tensors, *args), that returns a Tensor of shape ().
        params: a dict of arrays, with any keys. `tensors` has the same keys, and holds a new leaf for each array.
        args: anything else that the loss needs, passed on as it is.

    Returns:
        value: the loss as a plain number.
        grads: a dict of arrays, with the keys and shapes of params. A parameter that the loss does not use gets zeros.
    """
    tensors = {name: Tensor(array) for name, array in params.items()}
    value = loss(tensors, *args)
    value.backward()
    grads = {name: np.zeros(leaf.shape) if leaf.grad is None else leaf.grad for name, leaf in tensors.items()}
    return float(value.data), grads


def cross_entropy(scores, y):
    """Compute the mean softmax cross-entropy from Tensor operations, with no rule of its own.

    Args:
        scores: an (N, K) Tensor, with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        A Tensor of shape (): the true loss in nats, even where a probability is too small for a float.
    """
    targets = np.eye(scores.shape[1])[y]
    shifted = scores - scores.data.max(axis=1, keepdims=True)
    return (shifted.exp().sum(axis=1).log() - (shifted * targets).sum(axis=1)).mean()


def network_scores(params, X):
    """Run a network with one hidden layer: linear, sigmoid, linear.

    Args:
        params: a dict of Tensors, {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
        X: (N, D) inputs, an array or a Tensor.

    Returns:
        An (N, K) Tensor of scores, before any softmax.
    """
    hidden = (X @ params["W1"] + params["b1"]).sigmoid()
    return hidden @ params["W2"] + params["b2"]


def network_loss(params, X, y):
    """Return the mean cross-entropy of network_scores(params, X) for the labels y, as a Tensor of shape ()."""
    return cross_entropy(network_scores(params, X), y)


def descend(loss, params, batches, lr):
    """Train any model by taking one step of gradient descent on each batch, in order.

    Args:
        loss: a function, called as loss(tensors, *batch), as for `value_and_grad`.
        params: a dict of arrays to start from. Update them in place or make new ones, as you prefer.
        batches: a list of tuples, such as (X, y). A tuple may have any length.
        lr: the learning rate.

    Returns:
        params: a dict of the trained arrays.
        losses: a list of numbers. Entry i is the loss on batch i, before the step on that batch.
    """
    losses = []
    for batch in batches:
        value, grads = value_and_grad(loss, params, *batch)
        params = {name: params[name] - lr * grads[name] for name in params}
        losses.append(value)
    return params, losses


def predict(params, X):
    """Choose the class to which the network gives the highest score.

    Args:
        params: as for `network_scores`, but plain arrays.
        X: an (N, D) array.

    Returns:
        labels: an (N,) array of integers.
    """
    tensors = {name: Tensor(array) for name, array in params.items()}
    return network_scores(tensors, X).data.argmax(axis=1)


def fit_digits(X, y, rng):
    """Use `descend` to train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: plain arrays for `predict`, with any number of hidden units.
    """
    params = {
        "W1": rng.uniform(-0.5, 0.5, size=(64, 32)),
        "b1": np.zeros(32),
        "W2": rng.uniform(-0.5, 0.5, size=(32, 10)),
        "b2": np.zeros(10),
    }
    for lr in np.linspace(2, 0.5, 8):
        batches = [(X[rows], y[rows]) for rows in np.array_split(rng.permutation(len(X)), 30)]
        params, _ = descend(network_loss, params, batches, lr)
    return params


def demo():
    """Train your network on 1,000 digits and draw its graph. Then descend on the pixels instead of the weights."""
    import course_data
    import course_plots
    from graph_plot import draw_graph

    X, y = course_data.load_digits()
    model = fit_digits(X[:1000], y[:1000], np.random.default_rng(0))
    print(f"Accuracy on 300 unseen digits: {np.mean(predict(model, X[1000:]) == y[1000:]):.1%}")

    weights = {name: Tensor(array) for name, array in model.items()}
    images = X[[list(y).index(digit) for digit in range(8)]]
    wanted = np.arange(1, 9)

    def disguise_loss(tensors):
        """Low when each image is read as the next digit up, yet is close to the original."""
        return network_loss(weights, tensors["images"], wanted) + 10 * ((tensors["images"] - images) ** 2).mean()

    disguised, losses = descend(disguise_loss, {"images": images}, [()] * 40, 0.2)
    pictures = np.vstack([images, disguised["images"]])
    readings = np.asarray(predict(model, pictures))
    print(f"Disguised as the next digit up: {np.sum(readings[8:] == wanted)} of 8")

    axes = course_plots.panels(2, 2)
    inputs = Tensor(X[:5])
    loss = network_loss(weights, inputs, y[:5])
    names = {inputs: "X", loss: "L"} | {tensor: name for name, tensor in weights.items()}
    draw_graph(
        axes[0],
        topological_order(loss),
        lambda tensor: names.get(tensor, "op" if tensor.parents else "c"),
        "The graph of your loss",
    )
    course_plots.draw_weights(axes[1], model["W1"])
    axes[2].plot(losses)
    axes[2].set(title="Descent on the pixels", xlabel="step", ylabel="loss")
    course_plots.draw_digits(axes[3], pictures, readings, title="What it reads, before and after")
    course_plots.show("autodiff.png")


if __name__ == "__main__":
    demo()
