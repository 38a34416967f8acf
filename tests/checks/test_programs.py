"""Checks that run the submission as a program, or look at its figures."""

import contextlib
import sys
import zipfile

import pytest
from support import CHECK_IMPORTS, autograder, grading, replaced, run, write

SOLUTION = """
import sys

import matplotlib.pyplot as plt


def total(numbers):
    # BEGIN SOLUTION
    return sum(numbers)
    # END SOLUTION


def main():
    # BEGIN SOLUTION
    if len(sys.argv) != 3:
        sys.exit("usage: hw.py IN OUT")
    numbers = [int(word) for word in open(sys.argv[1]).read().split()] + [int(input())]
    with open(sys.argv[2], "w") as out:
        out.write(f"{total(numbers)}\\n")
    print(len(numbers), "numbers")
    # END SOLUTION


def plot(losses):
    # BEGIN SOLUTION
    figure, ax = plt.subplots()
    ax.plot(losses)
    ax.set_xlabel("epoch")
    return figure
    # END SOLUTION


if __name__ == "__main__":
    main()
"""
PROGRAM = """
@weight(2)
def test_sums(student, reference, data):
    mine, theirs = (run_program(module, data("in.txt"), "out.txt", stdin="4\\n") for module in (student, reference))
    assert_close(mine.files["out.txt"], theirs.files["out.txt"], name="out.txt")
    assert (mine.status, mine.stdout, list(mine.files)) == (0, "3 numbers\\n", ["out.txt"])
    again = run_program(student, "a/b", "out.txt", stdin="0", files={"a/b": "1"})
    assert again.binary_files == {"out.txt": b"1\\n"}


@weight(1)
def test_usage(student):
    ended = run_program(student)
    assert ended.status == 1 and "usage" in ended.stderr
"""
FIGURE = """
from matplotlib.figure import Figure


@weight(1)
def test_drawn(student, reference):
    mine, theirs = (figure_of(module.plot, [3, 2]) for module in (student, reference))
    assert isinstance(mine, Figure) and mine.axes[0].get_xlabel() == "epoch"
    assert_close(mine.axes[0].lines[0].get_xydata(), theirs.axes[0].lines[0].get_xydata())


@weight(1)
def test_returned(student):
    assert len(student.plot([1, 2]).axes) == 1
"""
CONFIG = """
title = "Programs"
module = "hw"
questions = {total.defines = ["total"], program.defines = ["main"], figure.defines = ["plot"]}
"""
CORRECT = SOLUTION.replace("# BEGIN SOLUTION", "").replace("# END SOLUTION", "")
WRITING = 'with open(sys.argv[2], "w") as out:\n        out.write'
DRAWING = 'figure, ax = plt.subplots()\n    ax.plot(losses)\n    ax.set_xlabel("epoch")\n    return figure'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    total = "@weight(1)\ndef test_total(student):\n    assert student.total([1, 2]) == 3\n"
    checks = {"total": total, "program": PROGRAM, "figure": FIGURE}
    files = {f"assignments/hw/checks/test_{name}.py": CHECK_IMPORTS + text for name, text in checks.items()}
    files |= {
        "assignments/hw/assignment.toml": CONFIG,
        "assignments/hw/data/in.txt": "1 2",
        "solutions/hw/hw.py": SOLUTION,
    }
    return write(tmp_path_factory.mktemp("course"), files)


@pytest.fixture(scope="module")
def losses(course, tmp_path_factory):
    """From a change to the correct source, the messages of the checks that lose points."""

    def graded(old, new, blocked=()):
        result = grade(write(tmp_path_factory.mktemp("work"), {"hw.py": replaced(CORRECT, old, new)}))
        assert result.blocked == list(blocked)
        return {entry.check.title: entry.message for entry in result.checks if entry.score < entry.check.points}

    with contextlib.ExitStack() as stack:
        grade = stack.enter_context(grading(course, "hw"))
        yield graded


@pytest.mark.parametrize(
    "old, new",
    [
        (WRITING, 'global out\n    out = open(sys.argv[2], "w")\n    out.write'),
        ("input()", "open(0).read()"),
        ('if __name__ == "__main__":\n    main()', "main()\nsys.exit(0)"),
    ],
)
def test_other_ways_to_write_the_program_pass(losses, old, new):
    assert losses(old, new) == {}


def test_an_error_is_carried_forward_into_the_program(losses):
    assert list(losses("sum(numbers)", "sum(numbers) + 1")) == ["total"]


def test_a_programs_failure_is_explained(losses):
    assert losses("sys.argv[2]", '"result.txt"') == {"sums": "The program did not write out.txt. It wrote result.txt."}
    assert losses("int(input())", "1 // 0")["sums"].startswith("main raised ZeroDivisionError")


def test_a_program_is_confined(losses, course):
    peek = f"len(open({str(course / 'solutions/hw/hw.py')!r}).read())"
    assert "PermissionError" in losses("int(input())", peek, blocked=["opening a file outside its folder"])["sums"]


def test_a_figure_is_found_however_it_was_drawn(losses):
    assert list(losses(DRAWING, 'plt.plot(losses); plt.xlabel("epoch"); plt.show(); plt.close()')) == ["returned"]
    assert losses(DRAWING, "pass")["drawn"] == "plot drew no figure."
    assert list(losses('"epoch"', '"step"')) == ["drawn"]


def test_the_handout_replays_them(course, tmp_path):
    assert autograder("build", "--out", tmp_path, course=course).returncode == 0
    zipfile.ZipFile(tmp_path / "hw/handout.zip").extractall(tmp_path)
    done = run(sys.executable, "check.py", cwd=write(tmp_path / "hw", {"hw.py": CORRECT}))
    assert done.returncode == 0, done.stdout + done.stderr
    assert not (tmp_path / "hw/out.txt").exists()
