"""Feedback on a PyTorch package whose later files build on its earlier ones."""

import pytest
from support import CHECK_IMPORTS, autograder, replaced, write

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.reports.causes import causes
from autograder.runtime.submission.read import read_submission

pytest.importorskip("torch")

PACKAGE = {
    "attention.py": """\
def weights(q):
    # BEGIN SOLUTION
    scores = q @ q.mT / q.shape[-1] ** 0.5
    return scores.softmax(-1)
    # END SOLUTION
""",
    "model.py": """\
import torch

from .attention import weights


class Block(torch.nn.Module):
    def forward(self, x):
        # BEGIN SOLUTION
        return weights(x).mT @ x
        # END SOLUTION
""",
    "train.py": """\
def descend(w, optimizer):
    # BEGIN SOLUTION
    for _ in range(2):
        optimizer.zero_grad()
        loss = w.square().sum()
        loss.backward()
        optimizer.step()
    # END SOLUTION
""",
}
CHECKS = {
    "attention": """
@weight(1)
def test_values(student, reference):
    q = torch.randn(2, 4, 3)
    assert_close(student.attention.weights(q), reference.attention.weights(q))

@bonus(1)
def test_heads(student, reference):
    q = torch.randn(2, 2, 4, 3)
    assert_close(student.attention.weights(q), reference.attention.weights(q))
""",
    "block": """
@weight(2)
def test_values(student, reference):
    x = torch.randn(2, 4, 3)
    assert_close(student.model.Block()(x), reference.model.Block()(x))
""",
    "training": """
@weight(4)
def test_two_steps(student):
    w = torch.tensor([1.5, -0.7], requires_grad=True)
    student.train.descend(w, torch.optim.SGD([w], lr=0.1))
    assert_close(w.detach(), torch.tensor([1.5, -0.7]) * 0.64)
""",
}
CONFIG = """
title = "Attention"
module = "kit"
questions.attention.defines = ["attention.weights"]
questions.block.defines = ["model.Block.forward"]
questions.training.defines = ["train.descend"]
"""


@pytest.fixture(scope="module")
def package_course(tmp_path_factory):
    files = {f"solutions/hw/kit/{name}": text for name, text in PACKAGE.items()}
    for question, text in CHECKS.items():
        files[f"assignments/hw/checks/test_{question}.py"] = f"{CHECK_IMPORTS}import torch\n{text}"
    # torch draws other inputs for a hidden check, so this copy is no leak.
    files["solutions/hw/checks/test_block.py"] = files["assignments/hw/checks/test_block.py"]
    return write(tmp_path_factory.mktemp("torch"), files | {"assignments/hw/assignment.toml": CONFIG})


@pytest.fixture(scope="module")
def in_handout(package_course, tmp_path_factory):
    """What a handout says of the solution with some (file, old, new) edits."""
    whole = built(Assignment(package_course, "hw"))

    def run(*edits, diagnose=True):
        files = dict(PACKAGE)
        for name, old, new in edits:
            files[name] = replaced(files[name], old, new)
        submission = read_submission(write(tmp_path_factory.mktemp("work"), files), whole)
        result = grader.grade(submission, sandbox)
        return causes(grader.diagnose(result, submission, sandbox) if diagnose else result)

    with Grader(whole) as grader, Sandbox(whole, confined=True) as sandbox:
        grader.bundle = Bundle(whole.root, whole.public, None)
        yield run


def test_a_module_waits_for_the_function_that_its_forward_calls(in_handout):
    found = in_handout(("attention.py", "softmax(-1)", "relu()"), diagnose=False)
    assert {entry.check.question for cause in found for entry in cause.entries} == {"attention"}


def test_a_missing_scale_is_one_fault_for_its_question_its_bonus_and_the_next_file(in_handout):
    [cause] = in_handout(("attention.py", " / q.shape[-1] ** 0.5", ""))
    assert str(cause.entries[0].where.location) == "kit/attention.py, line 3"
    assert (cause.lost, cause.missed_bonus) == (3, 1)


def test_a_later_check_that_passes_by_luck_does_not_rule_out_a_repair(in_handout):
    first, *_ = in_handout(("attention.py", "softmax(-1)", "softmax(-2)"), ("model.py", "(x).mT", "(x)"))
    assert first.entries[0].where.location.line == 4
    assert "makes the check pass" in first.entries[0].where.sentence


@pytest.mark.parametrize(("call", "line"), [("optimizer.zero_grad", 4), ("loss.backward", 6), ("optimizer.step", 6)])
def test_a_forgotten_step_of_training_is_located_and_not_named(in_handout, call, line):
    [cause] = in_handout(("train.py", f"        {call}()\n", ""))
    where = cause.entries[0].where
    assert str(where.location) == f"kit/train.py, line {line}"
    assert "A step is missing" in where.sentence and call not in where.sentence


def test_list_shows_the_bonus(package_course):
    assert "1 more as a bonus" in autograder("list", course=package_course).stdout
