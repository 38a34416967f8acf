"""What a master notebook cannot have is refused by its cell, and nothing is dropped in silence."""

import json
import random

import pytest
from masters import answer, autograded, code, graded, notebook, question, raw, save, text

from autograder.course.master_notebook.convert import Conversion
from autograder.course.master_notebook.model import Refused
from autograder.course.master_notebook.read import read_master

SOLUTION = code("x = 41 + 1 # SOLUTION")
TEST = code("x", "42")
FINE = question("name: q", SOLUTION, TEST)
ANSWER = answer("a", "x = 42")


def configured(settings):
    return [raw(f"# ASSIGNMENT CONFIG\n{settings}"), *FINE]


@pytest.mark.parametrize(
    "cells, expected",
    [
        (configured("plugins: [some.Plugin]"), "cell 1: Otter's plugins is not supported"),
        (configured("generate: {score_threshold: 0.5}"), "cell 1: Otter's score_threshold"),
        (
            configured("fils: [a.csv]"),
            "cell 1: this configuration cannot be used: Object contains unknown field `fils`",
        ),
        (configured("files: [absent.csv]"), "cell 1: absent.csv is not there"),
        (configured("a: [b"), "cell 1: this is not valid YAML"),
        (FINE[:-1], "cell 1: this block is never closed. Add # END QUESTION"),
        (FINE[:4] + FINE[5:], "cell 5: the block of cell 3 is still open. Add # END SOLUTION"),
        (FINE[2:], "cell 1: # BEGIN SOLUTION has no # BEGIN QUESTION"),
        (FINE + FINE, "cell 10: the question of cell 1 is called q too"),
        ([*FINE, SOLUTION], "cell 10, line 1: this solution is outside a solution block"),
        ([*FINE, text("# BEGIN QUESTION\nname: r")], "cell 10: # BEGIN QUESTION must be in a raw cell"),
        (question("name: q", code("y = 1\nx = 42 # solution"), TEST), "cell 4, line 2: this marker is misspelt"),
        (question("name: q", code("# BEGIN SOLUTION\nx = 42"), TEST), "cell 4, line 1: this BEGIN SOLUTION is never"),
        (question("name: q", code("x = max(1,\n  42) # SOLUTION"), TEST), "cell 4, line 2: # SOLUTION hides only"),
        (question("name: q", code("# BEGIN PLUGIN\nplugin: p\n# END PLUGIN"), TEST), "cell 4, line 1: Otter's plugins"),
        (question("name: q", SOLUTION, text("prose")), "cell 7: only code cells"),
        (question("name: q", SOLUTION, code("1\nx ==")), "cell 7, line 2: SyntaxError"),
        (question("name: q\npoints: [1, 2]", SOLUTION, TEST), "cell 1: points lists 2 values, for 1 tests"),
        (question("name: q\npoints: 2", SOLUTION), "cell 1: q has points but no tests"),
        ([text("```\nBEGIN QUESTION\nname: q\n```")], "cell 1: this is Otter's v0 format"),
        ([code("x = 1")], "no cell has Otter's # BEGIN QUESTION or nbgrader's metadata"),
        ([*FINE, ANSWER], "cell 10: this is an nbgrader cell"),
        ([ANSWER, autograded("t", 1, "### AUTOTEST x")], "cell 2, line 1: AUTOTEST is not supported"),
        ([ANSWER, autograded("a", 1, "assert x")], "cell 2: cell 1 has the ID a too"),
        ([ANSWER, autograded("t", -1, "assert x")], "cell 2: its points are -1"),
        ([ANSWER, autograded("t", 1, "### BEGIN HIDDEN TEST\nassert x")], "cell 2, line 1: this marker is misspelt"),
        ([ANSWER, code("### BEGIN SOLUTION\n### END SOLUTION")], "cell 2, line 1: BEGIN SOLUTION belongs in an answer"),
        ([graded("code", "x = 1", "g", locked=True)], "there is nothing to grade"),
    ],
)
def test_new_refuses_and_writes_nothing(new_course, cells, expected):
    course = new_course()
    done = course.start(notebook(*cells))
    assert done.exit_code == 2 and expected in done.output and "master.ipynb" in done.output, done.output
    assert not course.path.exists()


@pytest.mark.parametrize(
    "cells, expected",
    [
        (question("name: q", SOLUTION, TEST, code("x", "41")), "cell 8: the reference misses full marks"),
        ([code("a = 1\nb = a / 0"), *question("name: q", code("x = b # SOLUTION"), TEST)], "cell 1, line 2: "),
        ([ANSWER, autograded("t", 1, "import pytest\nwith pytest.warns(): x")], "cell 2: warnings"),
        (question("name: q", SOLUTION, code("x != 0", "True")), "cell 7: the stub already earns all"),
    ],
)
def test_build_names_the_cell_after_the_author_edits_the_notebook(new_course, cells, expected):
    course = new_course()
    assert course.start(notebook(*FINE)).exit_code == 0
    save(course.path / "solutions/hw/master.ipynb", notebook(*cells))
    done = course.run("build")
    assert done.exit_code == 1 and f"solutions/hw/master.ipynb, {expected}" in done.output, done.output


def test_what_has_no_effect_or_is_assumed_is_told(new_course):
    manual = question("name: why\nmanual: true", text("Because."))
    done = new_course().start(notebook(*configured("solutions_pdf: true"), *manual))
    assert "cell 1: solutions_pdf has no effect here" in done.output
    assert "cell 11: why does not give its points, so it is marked out of 1" in done.output


def test_shuffled_markup_is_read_or_refused_and_never_hands_out_a_marked_line(tmp_path):
    rng = random.Random(0)
    lines = ["# BEGIN SOLUTION", "# END SOLUTION", "y = 1", "marked = 1 + 2 # SOLUTION NO PROMPT", "# BEGIN IGNORE"]
    lines += ["# END IGNORE", '""" # BEGIN PROMPT', '""" # END PROMPT', "marked # IGNORE", "if y:", "  y"]
    readable = 0
    for _ in range(300):
        cells = question("name: q", code("\n".join(rng.choices(lines, k=rng.randrange(4)))), TEST)
        if rng.random() < 0.3:
            cells.insert(rng.randrange(len(cells)), cells.pop(rng.randrange(len(cells))))
        try:
            conversion = Conversion(read_master(save(tmp_path / "m.ipynb", notebook(*cells)), tmp_path))
            conversion.check_files(is_public=True)
        except Refused:
            continue
        readable += 1
        assert "marked" not in conversion.stub + json.dumps([cell.handed_out for cell in conversion.master.cells])
    assert readable > 30
