"""`audit` tries zeros and made-up losses on any assignment, and blames only the checks that pay for them."""

import re
import textwrap

import pytest
from support import CHECK_IMPORTS, autograder, write

NUMPY = """
import numpy as np

# BEGIN SOLUTION
MEANS = np.array([1.0, 2.0])
IS_CONVEX = False
# END SOLUTION

def square(x):
    # BEGIN SOLUTION
    return x**2
    # END SOLUTION

def slope(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION

def train(params, steps):
    # BEGIN SOLUTION
    losses = []
    for _ in range(steps):
        params["w"] -= 0.25 * slope(params["w"])
        losses.append(float(square(params["w"]).sum()))
    return losses
    # END SOLUTION

class Scale:
    def __init__(self, w):
        # BEGIN SOLUTION
        self.w, self.size = w, len(w)
        # END SOLUTION

    def forward(self, x):
        # BEGIN SOLUTION
        self.x = x
        return self.w * x
        # END SOLUTION

    def backward(self, grad):
        # BEGIN SOLUTION
        self.grad_w = grad * self.x
        # END SOLUTION

def stack(count):
    # BEGIN SOLUTION
    return Scale(np.ones(count))
    # END SOLUTION

def save(path):
    # BEGIN SOLUTION
    print("saved")
    # END SOLUTION
"""
ON_NUMPY = {
    "weak_differences": "assert_gradient(student.square, {'x': x}, lambda grad: grad * student.slope(x))",
    "weak_curve": "assert_learns(student.train({'w': x}, 9), below=0.01)",
    "weak_object": (
        "layer = student.Scale(x)\n"
        "assert_gradient(lambda w: student.Scale(w).forward(x), {'w': x},"
        " lambda grad: (layer.forward(x), layer.backward(grad), layer.grad_w)[2])"
    ),
    "weak_variable": "assert np.shape(student.MEANS) == (2,)",
    "differences": "assert_gradient(reference.square, {'x': x}, lambda grad: grad * student.slope(x))",
    "in_place": "params = {'w': x.copy()}\nstudent.train(params, 1)\nassert_close(params['w'], x / 2)",
    "attribute": "layer = student.Scale(x)\nlayer.forward(x)\nlayer.backward(x)\nassert_close(layer.grad_w, x * x)",
    "structure": "assert student.stack(3).size == 3",
    "choice": "assert student.IS_CONVEX is False",
    "printing": "student.save('a')\nassert 'saved' in capsys.readouterr().out",
}

TORCH = """
import torch

def swish(x):
    # BEGIN SOLUTION
    return x * torch.sigmoid(x)
    # END SOLUTION

class Net(torch.nn.Module):
    # BEGIN SOLUTION
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(3, 2)

    def forward(self, x):
        return self.layer(x)
    # END SOLUTION

def step(w):
    # BEGIN SOLUTION
    w /= 2
    return (w**2).sum()
    # END SOLUTION
"""
ON_TORCH = {
    "weak_gradcheck": "assert torch.autograd.gradcheck(student.swish, torch.tensor(x, requires_grad=True))",
    "weak_shape": "assert student.Net()(torch.ones(5, 3)).shape == (5, 2)",
    "weak_steps": "w = torch.ones(3)\nassert student.step(w) > student.step(w)",
    "values": "assert_close(student.swish(torch.tensor(x)), torch.nn.functional.silu(torch.tensor(x)))",
    "in_place": "w = torch.ones(3)\nstudent.step(w)\nassert_close(w, torch.ones(3) / 2)",
    "parameters": "assert student.Net().layer.weight.shape == (2, 3)",
}


def blamed(tmp_path, solutions, bodies, module='"hw"', imports=""):
    """What `audit` says that each check pays for."""
    checks = "".join(
        f"@weight(1)\ndef test_{name}(student, reference, rng, capsys):\n    x = rng.normal(size=3)\n"
        f"{textwrap.indent(body, '    ')}\n"
        for name, body in bodies.items()
    )
    files = {
        "assignments/hw/assignment.toml": f'title = "Empty"\nmodule = {module}',
        "assignments/hw/checks/test_all.py": CHECK_IMPORTS + imports + checks,
        **{f"solutions/hw/{name}": source for name, source in solutions.items()},
    }
    done = autograder("audit", "--seeds", "1", course=write(tmp_path, files))
    assert "FAIL  zeros and made-up losses" in done.stdout, done.stdout + done.stderr
    assert done.returncode == 1
    return dict(re.findall(r"::test_(\w+) gives 1 for (.*)\.", done.stdout))


def test_functions_classes_and_variables(tmp_path):
    assert blamed(tmp_path, {"hw.py": NUMPY}, ON_NUMPY) == {
        "weak_differences": "zeros",
        "weak_curve": "made-up losses",
        "weak_object": "zeros",
        "weak_variable": "zeros",
    }


def test_tensors_and_modules(tmp_path):
    pytest.importorskip("torch")
    assert blamed(tmp_path, {"hw.py": TORCH}, ON_TORCH, imports="import torch\n") == {
        "weak_gradcheck": "zeros",
        "weak_shape": "zeros",
        "weak_steps": "made-up losses",
    }


@pytest.mark.parametrize("module, folder", [('"kit"', "kit/"), ('["forwards", "backwards"]', "")])
def test_several_files(tmp_path, module, folder):
    template = "def {}(x):\n    # BEGIN SOLUTION\n    return {}\n    # END SOLUTION\n"
    files = {
        f"{folder}forwards.py": template.format("square", "x**2"),
        f"{folder}backwards.py": template.format("slope", "2 * x"),
        **({"kit/__init__.py": ""} if folder else {}),
    }
    check = "assert_gradient({}.forwards.square, {{'x': x}}, lambda grad: grad * student.backwards.slope(x))"
    bodies = {"weak": check.format("student"), "sound": check.format("reference")}
    assert blamed(tmp_path, files, bodies, module) == {"weak": "zeros"}


def test_the_starter_passes(tmp_path):
    assert autograder("new", "hw1", course=None, cwd=tmp_path).returncode == 0
    done = autograder("audit", "--seeds", "1", course=tmp_path)
    assert (done.returncode, "ok    zeros and made-up losses" in done.stdout) == (0, True), done.stdout
