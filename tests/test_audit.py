"""`audit` passes our course, and finds each kind of weakness."""

import pytest
from support import CHECK_IMPORTS, autograder, write


def test_a_shipped_assignment_is_sound():
    """`make audit` does them all, which takes minutes."""
    done = autograder("audit", "linear-discriminants", "--seeds", "4")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("  ok  ") >= 6


def check(body):
    return f"{CHECK_IMPORTS}\n@weight(1)\ndef test_it(student, reference, rng):\n    {body}\n"


def mistakes(*bodies):
    return "".join(f'@mistake("affine", "Hint {n}.")\ndef slip_{n}(x):\n    {body}\n' for n, body in enumerate(bodies))


COMPARE = "x = rng.normal(size=3); assert_close(student.affine(x), reference.affine(x))"
AT_ZERO = "assert_close(student.affine(0.0), 1.0)"
PUBLIC, HIDDEN = "assignments/hw/checks/test_affine.py", "solutions/hw/checks/test_affine.py"
CONFIG, MISTAKES = "assignments/hw/assignment.toml", "solutions/hw/mistakes.py"
SOUND = {
    CONFIG: 'title = "Affine"\nmodule = "hw"\nquestions.affine.defines = ["affine"]',
    "solutions/hw/hw.py": "def affine(x):\n    # BEGIN SOLUTION\n    return 3 * x + 1\n    # END SOLUTION\n",
    "solutions/hw/alternatives/sums.py": "affine = lambda x: x + x + x + 1",
    MISTAKES: mistakes("return 3 * x"),
    PUBLIC: check(COMPARE),
    HIDDEN: check(f"{COMPARE}; assert_at_least(rng.uniform(2, 3), 1, name='luck')"),
}


def test_a_sound_assignment_shows_its_margins_and_has_no_survivors(tmp_path):
    done = autograder("audit", "--seeds", "5", "--mutate", course=write(tmp_path, SOUND))
    assert done.returncode == 0, done.stdout
    assert "5 of 5" in done.stdout
    assert "affine: luck" in done.stdout
    assert "Survives" not in done.stdout


@pytest.mark.parametrize(
    "changes, words",
    [
        ({HIDDEN: check(f"{COMPARE}; assert rng.random() < 0.8")}, "the reference fails hidden test_affine.py"),
        ({PUBLIC: check("assert student.affine(0) == 2")}, "the reference misses full marks"),
        ({PUBLIC: check("assert callable(student.affine)"), MISTAKES: ""}, "The stub earns 1 point"),
        ({"solutions/hw/alternatives/off.py": "affine = lambda x: 3 * x"}, "alternatives/off.py fails"),
        ({MISTAKES: mistakes("return 3 * x + 1")}, "mistakes.py:2: slip_0 passes every public check"),
        ({MISTAKES: mistakes("return 3 * x", "return x * 3")}, "slip_0 fails just as slip_1"),
        ({PUBLIC: check(AT_ZERO), HIDDEN: check(f"{AT_ZERO}  # again")}, "Replayed answers pass the hidden checks"),
        ({HIDDEN: ""}, "There are no hidden checks"),
    ],
)
def test_a_weakness_is_a_finding(tmp_path, changes, words):
    done = autograder("audit", course=write(tmp_path, SOUND | changes))
    assert (done.returncode, words in done.stdout) == (1, True), done.stdout + done.stderr


def test_a_folder_of_mistakes_is_read_beside_the_single_file(tmp_path):
    folder = {"solutions/hw/mistakes/affine.py": mistakes("return 3 * x + 1").replace("slip_0", "harmless")}
    done = autograder("audit", "--seeds", "1", course=write(tmp_path, SOUND | folder))
    assert "mistakes/affine.py:2: harmless passes every public check" in done.stdout
    assert "1 of 2" in done.stdout


@pytest.mark.parametrize(
    "source, words",
    [
        (mistakes("return x"), "there is already a mistake called slip_0, at mistakes"),
        ("from .shared import helper", "mistakes/affine.py:1: files of mistakes cannot import one another"),
    ],
)
def test_files_of_mistakes_that_clash_are_refused(tmp_path, source, words):
    done = autograder("build", course=write(tmp_path, SOUND | {"solutions/hw/mistakes/affine.py": source}))
    assert (done.returncode, words in done.stderr) == (1, True), done.stderr


def test_a_mistake_that_costs_an_earlier_question_is_a_finding(tmp_path):
    changes = {
        CONFIG: SOUND[CONFIG].replace("questions", "questions.first = {}\nquestions"),
        "assignments/hw/checks/test_first.py": check(AT_ZERO),
    }
    done = autograder("audit", course=write(tmp_path, SOUND | changes))
    assert (done.returncode, "slip_0 also loses points in first" in done.stdout) == (1, True), done.stdout


def test_survivors_are_advice_shown_as_diffs(tmp_path):
    files = {name: text.replace("x + 1", "x + 5") for name, text in SOUND.items()}  # a made-up loss starts at 1
    files[PUBLIC] = check("assert_close(student.affine(0.0), 5.0)")
    files[HIDDEN] = check("assert_close(student.affine(np.zeros(2)), [5.0, 5.0])")
    done = autograder("audit", "--mutate", course=write(tmp_path, files))
    assert done.returncode == 0, done.stdout
    assert "- return 3 * x + 5\n  + return 4 * x + 5" in done.stdout
