"""Assignments in a package or a list of files, and answers that are variables."""

import sys
import zipfile

import pytest
from fairness.small_course import notebook, report, table, zipped
from support import CHECK_IMPORTS, autograder, grading, replaced, run, write

REFERENCE = {
    "scaling.py": "def doubled(a):\n    return 2 * a\n",
    "layers.py": """\
import numpy as np

from PACKAGE.scaling import doubled

# BEGIN SOLUTION
def _one():
    return np.float64(1)
# END SOLUTION


def affine(a):
    # BEGIN SOLUTION
    return doubled(a) + _one()
    # END SOLUTION
""",
    "net.py": """\
from PACKAGE import layers


class Net:
    def forward(self, a):
        # BEGIN SOLUTION
        return layers.affine(layers.affine(a)) * layers._one()
        # END SOLUTION
""",
    "loss.py": """\
from PACKAGE.net import Net


def loss(a):
    # BEGIN SOLUTION
    return float(abs(Net().forward(a)).sum())
    # END SOLUTION
""",
}
CHECKS = {
    "affine": (1, "", "assert_close(student.layers.affine(a), reference.layers.affine(a))"),
    "net": (2, "from PACKAGE.net import Net", "assert_close(Net().forward(a), reference.net.Net().forward(a))"),
    "loss": (4, "", "assert_close(student.loss.loss(a), reference.loss.loss(a))"),
}
QUESTIONS = """
questions.affine.defines = ["layers.affine"]
questions.net.defines = ["net.Net.forward"]
questions.loss.defines = ["loss.loss"]
questions.why.hand_marked = 1
"""
MISTAKES = """
from autograder import mistake

@mistake("layers.affine", "The offset is left out.")
def no_offset(a):
    return 2 * a
"""
WORK = {
    "kit/__init__.py": "",
    "kit/scaling.py": REFERENCE["scaling.py"],
    "kit/layers.py": "from kit.scaling import doubled\ndef affine(a):\n    return doubled(a) + 1\n",
    "kit/net.py": "from .layers import affine\nclass Net:\n"
    "    def forward(self, a):\n        return affine(affine(a))\n",
    "kit/loss.py": "from . import net\ndef loss(a):\n    return abs(net.Net().forward(a)).sum()\n",
}
NO_OFFSET = {"kit/layers.py": "def affine(a):\n    return a + a\n"}


def course_files(is_package):
    def written(text):
        flat = text.replace("from PACKAGE import", "import").replace("PACKAGE.", "")
        return text.replace("PACKAGE", "kit") if is_package else flat

    module = '"kit"' if is_package else '["scaling", "layers", "net", "loss"]'
    files = {f"solutions/hw/{'kit/' * is_package}{name}": written(text) for name, text in REFERENCE.items()}
    files["assignments/hw/assignment.toml"] = f'title = "Kit"\nmodule = {module}{QUESTIONS}'
    files["solutions/hw/mistakes.py"] = MISTAKES
    for question, (points, imports, assertion) in CHECKS.items():
        for side in ("assignments", "solutions"):
            check = f"@weight({points})\ndef test_{side}(student, reference, rng):\n    a = rng.normal(size=3)\n"
            files[f"{side}/hw/checks/test_{question}.py"] = (
                f"{CHECK_IMPORTS}{written(imports)}\n{check}    {assertion}\n"
            )
    return files


def moved(files, old, new):
    return {name.replace(old, new): text for name, text in files.items()}


@pytest.fixture(scope="module")
def package_course(tmp_path_factory):
    return write(tmp_path_factory.mktemp("package"), course_files(is_package=True))


@pytest.fixture(scope="module")
def grade_path(package_course):
    with grading(package_course, "hw") as grade:
        yield grade


ARRIVALS = {
    "as the package": WORK,
    "inside other folders": moved(WORK, "kit/", "My work/hw 1/kit/"),
    "zipped": {"hw.zip": zipped(moved(WORK, "kit/", "hw/kit/"))},
    "flattened": moved(WORK, "kit/", ""),
    "flattened, importing by bare names": moved(WORK, "kit/", "")
    | {"net.py": replaced(WORK["kit/net.py"], ".layers", "layers")},
    "in a renamed folder": moved(WORK, "kit/", "my_kit/"),
    "only the files with work": {name: WORK[f"kit/{name}"] for name in ("layers.py", "net.py", "loss.py")},
    "renamed by a browser": moved(moved(WORK, "kit/", ""), "net.py", "net (1).py"),
    "one as a notebook": {**WORK, "kit/loss.py": "def loss(a):\n    raise NotImplementedError"}
    | {"kit/loss.ipynb": notebook(WORK["kit/loss.py"])},
    "with a helper of their own": WORK
    | {"kit/layers.py": "from .mine import affine", "kit/mine.py": WORK["kit/layers.py"]},
    "beside an older copy": moved(WORK | NO_OFFSET, "kit/", "a/kit/") | moved(WORK, "kit/", "deeper/b/kit/"),
}


@pytest.mark.parametrize("files", **table(ARRIVALS))
def test_the_work_is_found_however_it_arrives(grade, files):
    result = grade(files)
    assert result.score == 14, report(result)


@pytest.mark.parametrize("arrival", ["kit/", "", "deep/er/kit/"])
def test_an_error_in_one_file_costs_once_and_is_recognised(grade, arrival):
    result = grade(moved(WORK | NO_OFFSET, "kit/", arrival))
    assert result.score == 12, report(result)
    assert "The offset is left out." in report(result)


def test_a_correction_brings_the_references_helper_from_another_file(grade):
    result = grade(WORK | {"kit/net.py": "class Net:\n    def forward(self, a):\n        return a\n"})
    assert result.score == 10, report(result)


def test_a_file_that_was_left_out_costs_only_its_questions(grade):
    result = grade({name: text for name, text in WORK.items() if name != "kit/layers.py"})
    assert result.score == 12, report(result)
    assert result.notes == result.concerns == ["kit/layers.py was not submitted."]
    assert "(affine, 2 points) kit/layers.py was not submitted." in report(result)
    assert "written" not in report(result)


def test_a_message_names_the_function_as_in_one_file(grade):
    assert "The result of affine has" in report(grade(WORK | NO_OFFSET))


@pytest.mark.parametrize("name", ["affine", "kit.layers.affine"])
def test_a_mistake_with_the_wrong_prefix_is_told_its_name(tmp_path, name):
    files = course_files(is_package=True) | {"solutions/hw/mistakes.py": replaced(MISTAKES, "layers.affine", name)}
    assert 'Write "layers.affine".' in autograder("build", course=write(tmp_path, files)).stderr


def test_an_error_names_the_file_in_the_package(grade):
    result = grade(WORK | {"kit/net.py": replaced(WORK["kit/net.py"], "affine(a))", "affine(b))")})
    assert "kit/net.py, line 4" in report(result)


@pytest.mark.parametrize("is_package", [True, False], ids=["package", "list"])
def test_from_the_course_to_the_handout_and_back(tmp_path, is_package):
    course, prefix = write(tmp_path / "course", course_files(is_package)), "kit/" * is_package
    assert autograder("build", course=course).returncode == 0
    audit = autograder("audit", "--seeds", "2", course=course)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    zipfile.ZipFile(course / "dist/hw/handout.zip").extractall(tmp_path)
    handout = tmp_path / "hw"
    for folder in (handout, course / "assignments/hw"):
        assert "NotImplementedError" in (folder / f"{prefix}net.py").read_text()
        assert "_one" not in (folder / f"{prefix}layers.py").read_text()
    assert "notebook" not in (handout / "answers.md").read_text()
    assert "0 / 7" in run(sys.executable, "check.py", cwd=handout).stdout
    write(handout, {prefix + name: text for name, text in moved(WORK, "kit/", "").items() if "__init__" not in name})
    assert "7 / 7" in run(sys.executable, "check.py", cwd=handout).stdout
    assert "14 / 14" in autograder("grade", "hw", handout, course=course).stdout


VARIABLES = """\
import numpy as np

raw = np.loadtxt("data/x.csv")

# BEGIN SOLUTION
clean = [value for value in raw if value == value]
clean.sort()
# END SOLUTION

# BEGIN SOLUTION
mean = np.mean(clean) + clean[0]
# END SOLUTION
"""


def test_answers_that_are_variables_carry_forward(tmp_path):
    files = {
        "assignments/hw/assignment.toml": 'title = "Values"\nmodule = "hw"\n'
        'questions.clean.defines = ["clean"]\nquestions.mean.defines = ["mean"]',
        "assignments/hw/data/x.csv": "3\nnan\n1\n",
        "assignments/hw/checks/test_clean.py": f"{CHECK_IMPORTS}@weight(1)\ndef test_a(student):\n"
        "    assert student.clean == [1, 3]",
        "assignments/hw/checks/test_mean.py": f"{CHECK_IMPORTS}@weight(2)\ndef test_b(student):\n"
        "    assert student.mean == 3",
        "solutions/hw/hw.py": VARIABLES,
    }
    submissions = {
        "spoils the data": (replaced(VARIABLES, "clean.sort()", "raw[:] = 0; clean = list(raw)"), 2),
        "raises": (replaced(VARIABLES, "in raw", "in rwa"), 2),
        "wrong twice": (replaced(replaced(VARIABLES, "clean.sort()", ""), "clean[0]", "0"), 0),
        "reuses a function's name": (replaced(VARIABLES, "mean = np.mean(", "from numpy import *\nmean = mean("), 3),
    }
    with grading(write(tmp_path / "course", files), "hw") as grade:
        for name, (source, points) in submissions.items():
            result = grade(write(tmp_path / name, {"hw.py": source}))
            assert result.score == points, (name, report(result))
