"""The `training` reference agrees with PyTorch, and with the numbers in its write-up."""

import importlib
import re
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import REPOSITORY, grading, replaced

PACKAGE = REPOSITORY / "solutions/training/training"


@pytest.fixture
def code(monkeypatch):
    """The reference package, with all its modules."""
    monkeypatch.syspath_prepend(PACKAGE.parent)
    importlib.import_module("training.digits")
    yield sys.modules["training"]
    for name in [name for name in sys.modules if name.partition(".")[0] == "training"]:
        del sys.modules[name]


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def leaves(torch, *arrays):
    return [torch.tensor(array, requires_grad=True) for array in arrays]


@pytest.mark.parametrize(
    "step, kind, settings",
    [
        ("momentum_step", "SGD", {"momentum": 0.9}),
        ("rmsprop_step", "RMSprop", {"alpha": 0.9}),
        ("adam_step", "Adam", {}),
    ],
)
def test_steps_with_weight_decay_agree_with_torch(code, torch, rng, step, kind, settings):
    params = {"0.W": rng.normal(size=(3, 4))}
    [w] = leaves(torch, params["0.W"])
    theirs = getattr(torch.optim, kind)([w], lr=0.1, weight_decay=0.3, **settings)
    ours = code.optimizers.Optimizer(getattr(code.optimizers, step), 0.1)
    for grad in rng.normal(size=(20, 3, 4)):
        w.grad = torch.tensor(grad)
        theirs.step()
        params = ours.update(params, {"0.W": grad + code.fitting.weight_decay(params, 0.3)[1]["0.W"]})
    assert_allclose(params["0.W"], w.detach())


@pytest.mark.parametrize("training", [True, False])
def test_batch_normalisation_agrees_with_torch(code, torch, rng, training):
    (X, grad_out), (gamma, beta, mean) = rng.normal(size=(2, 6, 4)), rng.normal(size=(3, 4))
    layer, variance = code.modes.BatchNorm(4), rng.uniform(1, 2, 4)
    layer.params, layer.statistics = {"gamma": gamma, "beta": beta}, {"mean": mean, "variance": variance}
    inputs, running = leaves(torch, X, gamma, beta), [torch.tensor(mean), torch.tensor(variance)]
    out = torch.nn.functional.batch_norm(inputs[0], *running, *inputs[1:], training=training)
    out.backward(torch.tensor(grad_out))
    assert_allclose(layer.forward(X, training), out.detach())
    for found, leaf in zip([layer.backward(grad_out), layer.grads["gamma"], layer.grads["beta"]], inputs):
        assert_allclose(found, leaf.grad)
    assert_allclose(layer.statistics["mean"], running[0])
    # torch's running variance divides by N - 1, where ours divides by N.
    difference = 0.1 * (X.var(axis=0, ddof=1) - X.var(axis=0)) * training
    assert_allclose(layer.statistics["variance"] + difference, running[1])


def test_a_convolutional_network_has_torchs_loss_and_gradients(code, torch, rng):
    conv, layers, F = code.convolution, code.layers, torch.nn.functional
    X, y = rng.normal(size=(5, 2, 9, 8)), rng.integers(3, size=5)
    arrays = [rng.normal(size=shape) for shape in [(3, 2, 2, 3), 3, (4, 3, 3, 1), 4, (36, 3), 3]]
    stack = [conv.Conv(*arrays[:2]), layers.ReLU(), conv.Conv(*arrays[2:4]), conv.MaxPool(2), layers.Flatten()]
    net = layers.Network([*stack, layers.Linear(*arrays[4:])])
    params = leaves(torch, *arrays)
    features = F.max_pool2d(F.conv2d(F.conv2d(torch.tensor(X), *params[:2]).relu(), *params[2:4]), 2)
    loss = F.cross_entropy(features.flatten(1) @ params[4] + params[5], torch.tensor(y))
    loss.backward()
    assert_allclose(net.loss(X, y), loss.item())
    for found, leaf in zip(net.gradients(X, y).values(), params, strict=True):
        assert_allclose(found, leaf.grad, atol=1e-12)


def test_the_write_ups_numbers(code):
    def maths(values, places=2):
        text = ", ".join(f"{value:.{places}f}" for value in np.ravel(values))
        return f"${text}$" if np.size(values) == 1 else f"$({text})$"

    def rows(array):
        return f"`{array[0, 0].astype(int).tolist()}`"

    phrases = []
    for step in (code.optimizers.momentum_step, code.optimizers.rmsprop_step, code.optimizers.adam_step):
        first, state = step(1.0, 2.0, {}, 0.1)
        phrases.append(f"| {first:.3f} | {step(first, 1.0, state, 0.1)[0]:.3f} |")
    penalty, grads = code.fitting.weight_decay({"0.W": np.array([3.0, -4.0])}, 0.1)
    norm = code.modes.BatchNorm(1)
    norm.params = {"gamma": 2.0, "beta": 1.0}
    conv = code.convolution
    X, W, G = (
        np.array([[part]], float) for part in ([[1, 2, 0], [0, 1, 3], [2, 1, 1]], [[1, 0], [-1, 2]], [[1, 0], [0, 2]])
    )
    image = np.array([[[[1.0, 5, 0, 2], [3, 4, 7, 6]]]])
    phrases += [
        f"radius of 1 is {code.optimizers.settling_time(np.c_[[5, 0.5, 1.2, 0.8, 0.1]], 1)}.",
        f"cost {maths(penalty)}, with a gradient of {maths(grads['0.W'], 1)}",
        f"$y$ is {maths(norm.forward(np.c_[[1.0, 2, 6]], True))}",
        f"is {maths(norm.X_hat)}",
        f"gives {maths(norm.backward(np.c_[[1.0, 0, 0]]), 3)} for $x$",
        f"to {maths(norm.statistics['mean'])} and {maths(norm.statistics['variance'])}",
        f"$y = {norm.forward(np.array([[3.0]]), False).item():.2f}$",
        f"{rows(X)} | `out` | {rows(conv.convolve(X, W, np.zeros(1)))}",
        f"{rows(W)} | `grad_W` | {rows(conv.filter_gradients(G, X)[0])}",
        f"{rows(G)} | `grad_X` | {rows(conv.image_gradient(G, W))}",
        f"{rows(image)} becomes {rows(conv.max_pool(image, 2))}",
        f"back as {rows(conv.max_pool_backward(np.array([[[[10.0, 20]]]]), image, 2))}",
    ]
    write_up = " ".join((REPOSITORY / "assignments/training/README.md").read_text(encoding="utf-8").split())
    assert [phrase for phrase in phrases if phrase not in write_up] == []


def test_a_loop_costs_only_its_own_point_and_the_table_of_points_is_true(tmp_path):
    for path in PACKAGE.glob("*.py"):
        (tmp_path / path.name).write_text(path.read_text())
    vectorised, looped = "sums + b[:, None, None]", "np.array([image + b[:, None, None] for image in sums])"
    (tmp_path / "convolution.py").write_text(replaced((PACKAGE / "convolution.py").read_text(), vectorised, looped))
    with grading(REPOSITORY, "training") as grade:
        result = grade(tmp_path)
    assert (result.score, result.max_score, [part.points for part in result.hand_marked]) == (99, 100, [10])
    write_up = (REPOSITORY / "assignments/training/README.md").read_text(encoding="utf-8")
    table = re.findall(r"^\| `(\w+)` \|.*\| (\d+) \| (\d+) \|$", write_up, re.M)
    assert len(table) == 9
    for question, points, hidden in table:
        checks = [entry.check for entry in result.checks if entry.check.question == question]
        assert sum(check.points for check in checks) == int(points)
        assert sum(check.points for check in checks if not check.is_public) == int(hidden)
