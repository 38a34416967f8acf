"""autodiff's notebook has each question's methods in a cell of their own, and grades as the .py file does."""

import ast
import json

import pytest
from support import REPOSITORY, grading, replaced

from autograder.build.outputs.class_cells import cut_shared_classes
from autograder.build.outputs.notebook import own_cells
from autograder.course.assignment import Assignment

CONFIG = Assignment(REPOSITORY, "autodiff").config
STUB = (REPOSITORY / "assignments/autodiff/autodiff.py").read_text(encoding="utf-8")
SOLVED = (REPOSITORY / "solutions/autodiff/autodiff.py").read_text(encoding="utf-8")


def test_each_check_follows_the_cell_of_its_own_code():
    cells = own_cells("autodiff", CONFIG, STUB)
    for key, question in CONFIG.questions.items():
        above = ast.parse(cells[cells.index(f'check("{key}")') - 1])
        written = {node.name for node in ast.walk(above) if isinstance(node, ast.FunctionDef)}
        own = {name.rpartition(".")[2] for name in question.defines}
        assert written == own if "." in question.defines[0] else written <= own


@pytest.mark.parametrize("user", ["class Leaf(Tensor): pass", "ZERO = Tensor(0)", "def f(x=Tensor(0)): pass"])
def test_a_class_that_is_used_while_the_notebook_loads_stays_whole(user):
    assert cut_shared_classes(f"{STUB}\n{user}", CONFIG) == (f"{STUB}\n{user}", {})


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """From code cells to the result of the notebook that holds them."""
    path = tmp_path_factory.mktemp("work") / "autodiff.ipynb"

    def of_cells(sources):
        cells = [{"cell_type": "code", "source": source} for source in sources]
        path.write_text(json.dumps({"cells": cells, "nbformat": 4, "metadata": {}}))
        return of_file(path)

    with grading(REPOSITORY, "autodiff") as of_file:
        yield of_cells


def failed_questions(result):
    return {entry.check.question for entry in result.checks if entry.score < entry.check.points}


def test_a_wrong_method_costs_only_its_own_question(grade):
    result = grade(own_cells("autodiff", CONFIG, replaced(SOLVED, "(grad * z,))", "(z,))")))
    assert failed_questions(result) == {"functions"}
    assert any(entry.carried for entry in result.checks)


def test_a_syntax_error_spoils_only_its_own_method(grade):
    cells = [cell.replace("self + -as_tensor(other)", "(self") for cell in own_cells("autodiff", CONFIG, SOLVED)]
    assert grade(cells).score == 96


def test_untouched_cells_are_unwritten_unless_the_first_cell_holds_the_whole_class(grade):
    cells = own_cells("autodiff", CONFIG, STUB)
    assert "not written yet" in grade(cells).checks[0].message
    extensions = [cell for cell in cells if cell.startswith("class Tensor(Tensor)")]
    assert grade([SOLVED.partition("def demo")[0], *extensions]).score == 100
