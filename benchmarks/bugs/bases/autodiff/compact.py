"""Reverse-mode automatic differentiation: write the forward pass, and get every gradient.

An operation returns a new Tensor that remembers its `parents` and a `rule`. Given the gradient of the loss for the
result, the rule returns a tuple with the gradient for each parent, in the same order and in that parent's shape.

Rules work on numpy arrays, not Tensors. Nothing may write into an array that it was given, except that `descend` may
update `params`.
"""

import numpy as np


def binary(z, a, b, da, db):
    return Tensor(z, (a, b), lambda g: (unbroadcast(da(g), a.shape), unbroadcast(db(g), b.shape)))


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
        return Tensor(z, (self,), lambda g: (g * z,))

    def log(self):
        """The natural logarithm of each entry. Entries are positive, and may be tiny."""
        return Tensor(np.log(self.data), (self,), lambda g: (g / self.data,))

    def __pow__(self, p):
        """self ** p, for a plain number p other than 0. If p is a positive integer, entries may be negative or 0."""
        return Tensor(self.data**p, (self,), lambda g: (g * p * self.data ** (p - 1),))

    def sigmoid(self):
        """The logistic sigmoid of each entry. Value and gradient are right for entries up to 1000 in size."""
        s = 1 / (1 + np.exp(-self.data))
        return Tensor(s, (self,), lambda g: (g * s * (1 - s),))

    # 3. Arithmetic. `other` is a Tensor, an array or a number, and either operand may be broadcast.

    def __add__(self, other):
        """self + other"""
        o = as_tensor(other)
        return binary(self.data + o.data, self, o, lambda g: g, lambda g: g)

    def __sub__(self, other):
        """self - other"""
        return self + -as_tensor(other)

    def __mul__(self, other):
        """self * other, entry by entry"""
        o = as_tensor(other)
        return binary(self.data * o.data, self, o, lambda g: g * o.data, lambda g: g * self.data)

    def __truediv__(self, other):
        """self / other, entry by entry"""
        o = as_tensor(other)
        z = self.data / o.data
        return binary(z, self, o, lambda g: g / o.data, lambda g: -g * z / o.data)

    def __radd__(self, other):
        """other + self, where other is an array or a number"""
        return self + other

    def __rsub__(self, other):
        """other - self, where other is an array or a number"""
        return -self + other

    def __rmul__(self, other):
        """other * self, where other is an array or a number"""
        return self * other

    def __rtruediv__(self, other):
        """other / self, where other is an array or a number"""
        return Tensor(other) / self

    # 4. Matrix products and sums

    def __matmul__(self, other):
        """self @ other, where self is (N, D) and other is a (D, M) Tensor or array."""
        o = as_tensor(other)
        return Tensor(self.data @ o.data, (self, o), lambda g: (g @ o.data.T, self.data.T @ g))

    def __rmatmul__(self, other):
        """other @ self, where other is an (N, D) array and self is (D, M)."""
        return Tensor(other) @ self

    def sum(self, axis=None, keepdims=False):
        """Add up entries, as numpy.sum does.

        Args:
            axis: None for all entries, or one integer, which may be negative.
            keepdims: whether the summed axes stay in the result, with length 1.
        """
        kept = self.data.sum(axis, keepdims=True).shape
        rule = lambda g: (np.broadcast_to(np.reshape(g, kept), self.shape).copy(),)
        return Tensor(self.data.sum(axis, keepdims=keepdims), (self,), rule)

    def mean(self, axis=None, keepdims=False):
        """Average entries, as numpy.mean does. The arguments are those of `sum`."""
        s = self.sum(axis, keepdims)
        return s * (s.data.size / self.data.size)

    # 6. Reverse mode

    def backward(self, grad=None):
        """Set `.grad` on this Tensor and on every Tensor that it was computed from, replacing any earlier value.

        Each rule is called exactly once. The graph may be 10,000 operations deep, and is left as it was.

        Args:
            grad: the gradient of the loss for this Tensor, an array of its shape. None stands for all ones.
        """
        G = {self: np.ones(self.shape) if grad is None else grad}
        for t in topological_order(self)[::-1]:
            t.grad = G[t]
            for p, g in zip(t.parents, t.rule(t.grad) if t.parents else ()):
                G[p] = G.get(p, 0) + g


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
    g = np.sum(grad, axis=tuple(range(np.ndim(grad) - len(shape))))
    return np.sum(g, axis=tuple(i for i, n in enumerate(shape) if n == 1), keepdims=True)


def topological_order(root, parents_of=lambda tensor: tensor.parents):
    """List `root` and all its ancestors, once each, with every node after all of its parents.

    It takes time linear in the number of nodes and edges, and works on graphs 10,000 deep.

    Args:
        root: a node. Nodes are Tensors or any other hashable values, such as integers.
        parents_of: a function from a node to a tuple of its parents, which may repeat. There are no cycles.

    Returns:
        A list that ends with root. Where several orders are valid, any will do.
    """
    uses, todo = {root: 0}, [root]
    while todo:
        for p in parents_of(todo.pop()):
            if p not in uses:
                todo.append(p)
            uses[p] = uses.get(p, 0) + 1
    out = [root]
    for n in out:
        for p in parents_of(n):
            uses[p] -= 1
            if uses[p] == 0:
                out.append(p)
    return out[::-1]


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
    ts = {k: Tensor(v) for k, v in params.items()}
    L = loss(ts, *args)
    L.backward()
    return L.data.item(), {k: np.zeros(t.shape) if t.grad is None else t.grad for k, t in ts.items()}


def cross_entropy(scores, y):
    """Compute the mean softmax cross-entropy from Tensor operations, with no rule of its own.

    Args:
        scores: an (N, K) Tensor, with entries up to 1000 in size.
        y: (N,) integer labels, 0 to K - 1. Some classes may not appear.

    Returns:
        A Tensor of shape (): the true loss in nats, even where a probability is too small for a float.
    """
    s = scores - scores.data.max(1, keepdims=True)
    return (s.exp().sum(1).log() - (s * np.eye(s.shape[1])[y]).sum(1)).mean()


def network_scores(params, X):
    """Run a network with one hidden layer: linear, sigmoid, linear.

    Args:
        params: a dict of Tensors, {"W1": (D, M), "b1": (M,), "W2": (M, K), "b2": (K,)}.
        X: (N, D) inputs, an array or a Tensor.

    Returns:
        An (N, K) Tensor of scores, before any softmax.
    """
    return (X @ params["W1"] + params["b1"]).sigmoid() @ params["W2"] + params["b2"]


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
    hist = []
    for b in batches:
        v, g = value_and_grad(loss, params, *b)
        params = {k: w - lr * g[k] for k, w in params.items()}
        hist.append(v)
    return params, hist


def predict(params, X):
    """Choose the class to which the network gives the highest score.

    Args:
        params: as for `network_scores`, but plain arrays.
        X: an (N, D) array.

    Returns:
        labels: an (N,) array of integers.
    """
    return network_scores({k: Tensor(v) for k, v in params.items()}, X).data.argmax(1)


def fit_digits(X, y, rng):
    """Use `descend` to train a network that labels at least 92% of unseen digits correctly, in under 10 seconds.

    Args:
        X: (N, 64) pixels in [0, 1], with N at least 1,000. The columns may be in any order.
        y: (N,) integer labels, 0 to 9.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        params: plain arrays for `predict`, with any number of hidden units.
    """
    p = {k: 0.1 * rng.standard_normal(s) for k, s in dict(W1=(64, 48), b1=48, W2=(48, 10), b2=10).items()}
    return descend(network_loss, p, [(X[i], y[i]) for i in rng.integers(len(y), size=(1000, 64))], 1.0)[0]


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
