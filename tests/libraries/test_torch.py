"""PyTorch homework, graded confined and through the handout."""

import contextlib
import importlib.util
import sys
import zipfile

import pytest
from libraries.torch_course import CHECKS, SOLUTION
from support import CHECK_IMPORTS, autograder, grading, replaced, run, write

from autograder import assert_gradient
from autograder.runtime.checks.failure import Failure

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
CORRECT = SOLUTION.replace("# BEGIN SOLUTION", "").replace("# END SOLUTION", "")
SOFTMAX = "return torch.softmax(x, 1)"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {
        "assignments/hw/assignment.toml": 'title = "Torch"\nmodule = "hw"',
        "assignments/hw/checks/test_all.py": CHECK_IMPORTS + CHECKS,
        "solutions/hw/hw.py": SOLUTION,
    }
    return write(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        grade = stack.enter_context(grading(course, "hw"))
        yield lambda source: grade(write(tmp_path_factory.mktemp("work"), {"hw.py": source}))


def failures(result):
    return {entry.check.title: entry for entry in result.checks if not entry.passed}


def test_other_correct_work_gets_everything_and_is_not_reported(graded):
    source = replaced(CORRECT, SOFTMAX, "e = (x - x.max(1, keepdim=True).values).exp(); return e / e.sum(1, True)")
    source = replaced(source, "(X), 4)", "(X), 4, num_workers=2, persistent_workers=True, pin_memory=True)")
    result = graded(source + "\nimport torch.nn.utils.prune, torch.utils.benchmark\ntorch.set_num_threads(4)")
    assert not failures(result) and not result.blocked and not result.concerns


def test_a_regrade_draws_the_same(graded):
    first, second = (graded(CORRECT).leaderboard for _ in range(2))
    assert first == second != []


@pytest.mark.parametrize(
    "old, new, check, message",
    [
        ("grad * 3 *", "grad * 2 *", "gradcheck", "The gradient from Cube.apply disagrees"),
        (SOFTMAX, "return torch.softmax(x, 0)", "softmax", "35 wrong of 35 values"),
        (SOFTMAX, "return torch.softmax(x.detach(), 1)", "softmax", "does not depend on x through autograd"),
        (SOFTMAX, "return torch.softmax(x.mul_(1).sub_(1), 1)", "softmax", "changed its first argument"),
        (SOFTMAX, "return torch.softmax(x, 1).half()", "softmax", "wrong of 35 values"),
        (SOFTMAX, "return torch.ones(2**28)", "softmax", "ran out of memory"),
        ("        optimizer.zero_grad()\n", "", "training changes the checks model", "wrong of"),
    ],
)
def test_a_mistake_is_explained(graded, old, new, check, message):
    assert message in failures(graded(replaced(CORRECT, old, new)))[check].message


@pytest.mark.parametrize("seed", range(5))
def test_float32_tells_a_right_gradient_from_one_that_is_three_percent_off(seed):
    import torch
    from torch import nn

    torch.manual_seed(seed)
    network = nn.Sequential(nn.Linear(5, 16), nn.ReLU(), nn.Linear(16, 3))
    beside_a_kink = torch.tensor([1.0, -1.0, 0.5, 1e-3, -4e-4])
    for forward, x in [
        (nn.GELU(), torch.randn(64, 100)),
        (nn.LayerNorm(6), 3 * torch.randn(4, 6)),
        (network, torch.randn(4, 5)),
        (torch.relu, beside_a_kink),
    ]:
        assert_gradient(forward, {"x": x})
        with pytest.raises(Failure, match="The gradient with respect to x is wrong"):
            assert_gradient(lambda x, forward=forward: forward(1.03 * x - 0.03 * x.detach()), {"x": x})


def test_the_library_takes_none_of_the_students_memory(graded):
    assert not failures(graded(replaced(CORRECT, "def noise(n):", "def noise(n):\n    torch.empty(2**20, 90)")))


def test_the_handout_replays_tensors_and_gradients(course, tmp_path):
    assert autograder("build", "--out", tmp_path, course=course).returncode == 0
    zipfile.ZipFile(tmp_path / "hw/handout.zip").extractall(tmp_path)
    done = run(sys.executable, "check.py", cwd=write(tmp_path / "hw", {"hw.py": CORRECT}))
    assert done.returncode == 0, done.stdout + done.stderr
