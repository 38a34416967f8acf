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
        result = np.exp(self.data)

        def rule(grad):
            # exp is its own slope
            return (grad * result,)

        return Tensor(result, (self,), rule)

    def log(self):
        """The natural logarithm of each entry. Entries are positive, and may be tiny."""
        result = np.log(self.data)

        def rule(grad):
            slope = 1.0 / self.data
            return (grad * slope,)

        return Tensor(result, (self,), rule)

    def __pow__(self, p):
        """self ** p, for a plain number p other than 0. If p is a positive integer, entries may be negative or 0."""
        result = self.data**p

        def rule(grad):
            slope = p * self.data ** (p - 1)
            return (grad * slope,)

        return Tensor(result, (self,), rule)

    def sigmoid(self):
        """The logistic sigmoid of each entry. Value and gradient are right for entries up to 1000 in size."""
        z = 1.0 / (1.0 + np.exp(-self.data))

        def rule(grad):
            slope = z * (1.0 - z)
            return (grad * slope,)

        return Tensor(z, (self,), rule)

    # 3. Arithmetic. `other` is a Tensor, an array or a number, and either operand may be broadcast.

    def __add__(self, other):
        """self + other"""
        other = as_tensor(other)
        total = self.data + other.data

        def rule(grad):
            grad_self = unbroadcast(grad, self.shape)
            grad_other = unbroadcast(grad, other.shape)
            return grad_self, grad_other

        return Tensor(total, (self, other), rule)

    def __sub__(self, other):
        """self - other"""
        other = as_tensor(other)
        difference = self.data - other.data

        def rule(grad):
            grad_self = unbroadcast(grad, self.shape)
            grad_other = unbroadcast(-grad, other.shape)
            return grad_self, grad_other

        return Tensor(difference, (self, other), rule)

    def __mul__(self, other):
        """self * other, entry by entry"""
        other = as_tensor(other)
        product = self.data * other.data

        def rule(grad):
            grad_self = unbroadcast(grad * other.data, self.shape)
            grad_other = unbroadcast(grad * self.data, other.shape)
            return grad_self, grad_other

        return Tensor(product, (self, other), rule)

    def __truediv__(self, other):
        """self / other, entry by entry"""
        other = as_tensor(other)
        top = self.data
        bottom = other.data

        def rule(grad):
            grad_top = grad / bottom
            grad_bottom = -grad * top / bottom**2
            return unbroadcast(grad_top, self.shape), unbroadcast(grad_bottom, other.shape)

        return Tensor(top / bottom, (self, other), rule)

    def __radd__(self, other):
        """other + self, where other is an array or a number"""
        left = as_tensor(other)
        return left + self

    def __rsub__(self, other):
        """other - self, where other is an array or a number"""
        left = as_tensor(other)
        return left - self

    def __rmul__(self, other):
        """other * self, where other is an array or a number"""
        left = as_tensor(other)
        return left * self

    def __rtruediv__(self, other):
        """other / self, where other is an array or a number"""
        left = as_tensor(other)
        return left / self

    # 4. Matrix products and sums

    def __matmul__(self, other):
        """self @ other, where self is (N, D) and other is a (D, M) Tensor or array."""
        other = as_tensor(other)
        A = self.data
        B = other.data

        def rule(grad):
            grad_A = grad @ B.T
            grad_B = A.T @ grad
            return grad_A, grad_B

        return Tensor(A @ B, (self, other), rule)

    def __rmatmul__(self, other):
        """other @ self, where other is an (N, D) array and self is (D, M)."""
        left = as_tensor(other)
        return left @ self

    def sum(self, axis=None, keepdims=False):
        """Add up entries, as numpy.sum does.

        Args:
            axis: None for all entries, or one integer, which may be negative.
            keepdims: whether the summed axes stay in the result, with length 1.
        """
        total = np.sum(self.data, axis=axis, keepdims=keepdims)

        def rule(grad):
            # put the summed axis back before spreading along it
            if axis is not None and not keepdims:
                grad = np.expand_dims(grad, axis)
            spread = grad * np.ones(self.shape)
            return (spread,)

        return Tensor(total, (self,), rule)

    def mean(self, axis=None, keepdims=False):
        """Average entries, as numpy.mean does. The arguments are those of `sum`."""
        if axis is None:
            count = self.data.size
        else:
            count = self.shape[axis]
        total = self.sum(axis=axis, keepdims=keepdims)
        return total / count

    # 6. Reverse mode

    def backward(self, grad=None):
        """Set `.grad` on this Tensor and on every Tensor that it was computed from, replacing any earlier value.

        Each rule is called exactly once. The graph may be 10,000 operations deep, and is left as it was.

        Args:
            grad: the gradient of the loss for this Tensor, an array of its shape. None stands for all ones.
        """
        order = topological_order(self)

        # forget any earlier call
        for node in order:
            node.grad = np.zeros(node.shape)

        if grad is None:
            grad = np.ones(self.shape)
        self.grad = np.array(grad, dtype=float)

        for node in reversed(order):
            if node.rule is None:
                continue
            parent_grads = node.rule(node.grad)
            for parent, parent_grad in zip(node.parents, parent_grads):
                parent.grad = parent.grad + parent_grad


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
    result = np.asarray(grad)

    # axes that were added on the left
    while result.ndim > len(shape):
        result = result.sum(axis=0)

    # axes that were stretched from length 1
    for axis, length in enumerate(shape):
        if length == 1:
            result = result.sum(axis=axis, keepdims=True)
    return result


def topological_order(root, parents_of=lambda tensor: tensor.parents):
    """List `root` and all its ancestors, once each, with every node after all of its parents.

    It takes time linear in the number of nodes and edges, and works on graphs 10,000 deep.

    Args:
        root: a node. Nodes are Tensors or any other hashable values, such as integers.
        parents_of: a function from a node to a tuple of its parents, which may repeat. There are no cycles.

    Returns:
        A list that ends with root. Where several orders are valid, any will do.
    """
    order = []
    visited = set()
    stack = [(root, False)]
    while stack:
        node, parents_done = stack.pop()
        if parents_done:
            order.append(node)
            continue
        if node in visited:
            continue
        visited.add(node)
        # come back to this node once its parents are listed
        stack.append((node, True))
        for parent in parents_of(node):
            stack.append((parent, False))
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
    tensors = {}
    for name, array in params.items():
        tensors[name] = Tensor(array)

    result = loss(tensors, *args)
    result.backward()

    grads = {}
    for name, tensor in tensors.items():
        if tensor.grad is None:
            # the loss never used it
            grads[name] = np.zeros(tensor.shape)
        else:
            grads[name] = tensor.grad
    return float(result.data), grads


def cross_entropy(scores, y):
    """Compute the mean softmax cross-entropy from Tensor operations, with no rule of its own.

    Args:
        scores: an (N, K) Tensor, with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        A Tensor of shape (): the true loss in nats, even where a probability is too small for a float.
    """
    N, K = scores.shape
    one_hot = np.zeros((N, K))
    one_hot[np.arange(N), y] = 1.0

    row_max = np.max(scores.data, axis=1, keepdims=True)
    shifted = scores - row_max
    totals = shifted.exp().sum(axis=1)
    true_scores = (shifted * one_hot).sum(axis=1)
    per_example = totals.log() - true_scores
    return per_example.mean()


def network_scores(params, X):
    """Run a network with one hidden layer: linear, sigmoid, linear.

    Args:
        params: a dict of Tensors, {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
        X: (N, D) inputs, an array or a Tensor.

    Returns:
        An (N, K) Tensor of scores, before any softmax.
    """
    sums = X @ params["W1"] + params["b1"]
    hidden = sums.sigmoid()
    scores = hidden @ params["W2"] + params["b2"]
    return scores


def network_loss(params, X, y):
    """Return the mean cross-entropy of network_scores(params, X) for the labels y, as a Tensor of shape ()."""
    scores = network_scores(params, X)
    return cross_entropy(scores, y)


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
    current = dict(params)
    losses = []
    for batch in batches:
        value, grads = value_and_grad(loss, current, *batch)
        losses.append(value)
        for name in current:
            current[name] = current[name] - lr * grads[name]
    return current, losses


def predict(params, X):
    """Choose the class to which the network gives the highest score.

    Args:
        params: as for `network_scores`, but plain arrays.
        X: an (N, D) array.

    Returns:
        labels: an (N,) array of integers.
    """
    tensors = {}
    for name, array in params.items():
        tensors[name] = Tensor(array)
    scores = network_scores(tensors, X)
    return np.argmax(scores.data, axis=1)


def fit_digits(X, y, rng):
    """Use `descend` to train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: plain arrays for `predict`, with any number of hidden units.
    """
    n_hidden = 40
    start = {
        "W1": rng.normal(0.0, 0.1, size=(64, n_hidden)),
        "b1": np.zeros(n_hidden),
        "W2": rng.normal(0.0, 0.1, size=(n_hidden, 10)),
        "b2": np.zeros(10),
    }
    batches = []
    for step in range(900):
        rows = rng.choice(len(X), size=64, replace=False)
        batches.append((X[rows], y[rows]))
    trained, losses = descend(network_loss, start, batches, 1.0)
    return trained


def demo():
    """Train your network on 1,000 digits and draw its graph. Then descend on the pixels instead of the weights."""
    import course_data
    import course_plots
    from graph_plot import draw_graph

    course_plots.explain_unwritten_code()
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
