"""The line appears wherever a student reads a report, and for every kind of code."""

import shutil
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from support import CHECK_IMPORTS, REFERENCE, autograder, grade, replaced, run, write

BUG = ("sums + self.b", "sums - self.b")


@pytest.fixture
def handout(course, tmp_path):
    assert autograder("build", "hw", "--out", tmp_path, course=course).returncode == 0
    shutil.unpack_archive(tmp_path / "hw/handout.zip", tmp_path)
    return tmp_path / "hw"


def test_in_check_py_where_edited_code_may_change_no_file(handout, with_bugs, tmp_path):
    notes = write(tmp_path, {"notes.txt": "precious"}) / "notes.txt"
    reads = (
        "        sums = X @ self.W",
        f"        open({str(notes)!r}, 'r').close() or 'w'\n        sums = X @ self.W",
    )
    write(handout, {"hw.py": with_bugs(BUG, reads)})
    assert "sums = sums - self.b" in run(sys.executable, "check.py", cwd=handout).stdout
    assert notes.read_text() == "precious"


def test_edited_code_starts_no_process(handout, with_bugs, tmp_path):
    """The code as written starts none, but one small change would. A program that it starts leaves a mark."""
    mark = tmp_path / "mark"
    arguments = ["python", "-Sc", f"open({str(mark)!r}, 'w')"]
    start = f"os.waitpid(os.posix_spawn({sys.executable!r}, {arguments}, {{}}), 0)"
    risky = ("        sums = X @ self.W", f"        if len(X) < 0:\n            {start}\n        sums = X @ self.W")
    beyond_repair = ("sums + self.b", "np.cos(sums) / np.arctan(self.b) ** 7")
    write(handout, {"hw.py": "import os\n" + with_bugs(beyond_repair, risky)})
    assert run(sys.executable, "check.py", cwd=handout).returncode == 1
    assert not mark.exists()


def test_in_a_live_notebook_whose_functions_stay_as_they_are(handout, with_bugs):
    cells = [
        nbformat.read(handout / "hw.ipynb", 4).cells,
        [with_bugs(BUG) + "\nbefore = Head.forward.__code__", "check()", "assert Head.forward.__code__ is before"],
    ]
    set_up = next(cell for cell in cells[0] if cell.cell_type == "code")
    notebook = nbformat.v4.new_notebook(cells=[set_up, *map(nbformat.v4.new_code_cell, cells[1])])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": handout}}).execute()
    shown = "".join(output.get("text", "") for output in notebook.cells[2].outputs)
    assert "Look at your notebook, line 29:" in shown and "sums = sums - self.b" in shown


def test_in_results_json_with_the_cell_of_a_notebook(course, with_bugs, tmp_path):
    cells = [nbformat.v4.new_code_cell(part) for part in with_bugs(BUG).split("\n\n\n")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "hw.ipynb")
    [test] = [test for test in grade("hw", tmp_path / "hw.ipynb", course=course)[1]["tests"] if "extra_data" in test][
        1:
    ]
    assert test["extra_data"]["where"] == {"file": "hw.ipynb", "cell": 5, "line": 8}
    assert "sums = sums - self.b" in test["output"]


def test_unfit_parameters_are_one_fault_for_the_functions_that_call_them_too(tmp_path):
    source = replaced(REFERENCE, "def sgd_step(params, grads, lr)", "def sgd_step(params, grads, lr, decay)")
    report, _ = grade("neural-net", write(tmp_path, {"neural_net.py": source}) / "neural_net.py")
    assert "(sgd, 15 points)" in report and report.count("Look at") == 1


def test_for_tensors_in_a_package(tmp_path):
    pytest.importorskip("torch")
    package = {
        "__init__.py": "",
        "scaling.py": """
            def scaled(scores, width):
                # BEGIN SOLUTION
                root = width**0.5
                return scores / root
                # END SOLUTION
        """,
        "attention.py": """
            import torch

            from .scaling import scaled


            class Attention(torch.nn.Module):
                def forward(self, q, k):
                    # BEGIN SOLUTION
                    scores = scaled(q @ k.T, q.shape[-1])
                    weights = scores.softmax(-1)
                    return weights
                    # END SOLUTION
        """,
    }
    check = """
import torch

@weight(1)
def test_weights(student, reference, rng):
    q, k = (torch.tensor(rng.normal(size=(rows, 3)), requires_grad=True) for rows in (2, 4))
    assert_close(student.attention.Attention()(q, k), reference.attention.Attention()(q, k))
"""
    config = """
        title = "Attention"
        module = "kit"
        libraries = ["torch"]
        questions.attention.defines = ["attention.Attention.forward", "scaling.scaled"]
    """
    files = {"assignments/hw/assignment.toml": config, "assignments/hw/checks/test_attention.py": CHECK_IMPORTS + check}
    course = write(tmp_path / "course", files | {f"solutions/hw/kit/{name}": text for name, text in package.items()})
    package["attention.py"] = replaced(package["attention.py"], "softmax(-1)", "softmax(0)")
    work = write(tmp_path / "work", {f"kit/{name}": text for name, text in package.items()})
    [test] = grade("hw", work, course=course)[1]["tests"]
    assert test["extra_data"]["where"] == {"file": "kit/attention.py", "line": 10}
