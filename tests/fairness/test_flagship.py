"""The same promises on the neural-net assignment, with its own handout and notebook."""

import ast
import io
import json
import re
import zipfile

import pytest
from fairness.small_course import report, zipped
from msgspec.structs import replace
from support import REFERENCE, REPOSITORY, grading, replaced

from autograder.build.cache import built
from autograder.build.outputs.zips import outputs
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.config import Limits
from autograder.runtime.submission.read import Submission

SIGMOID = "return np.exp(-np.logaddexp(0, -a))"


@pytest.fixture
def grade_path():
    with grading(REPOSITORY, "neural-net") as grade:
        yield grade


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    archive = outputs(Assignment(REPOSITORY, "neural-net"), out)[out / "handout.zip"]
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist()}


@pytest.fixture(scope="module")
def finished_notebook(handout):
    notebook = json.loads(handout["neural-net/neural_net.ipynb"])
    answers = {getattr(node, "name", ""): ast.unparse(node) for node in ast.parse(REFERENCE).body}
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and "NotImplementedError" in source:
            cell["source"] = answers[re.search(r"def (\w+)", source)[1]]
    return notebook


def test_the_handout_zipped_back(grade, handout, finished_notebook):
    for name, work in (("neural_net.py", REFERENCE), ("neural_net.ipynb", json.dumps(finished_notebook))):
        result = grade({"back.zip": zipped({**handout, f"neural-net/{name}": work})})
        assert (result.score, result.notes) == (100, []), name


def test_our_notebook_exported(grade, finished_notebook):
    cells = ["".join(cell["source"]) for cell in finished_notebook["cells"] if cell["cell_type"] == "code"]
    result = grade({"neural_net.py": "\n\n# In[ ]:\n\n".join(cells)})
    assert (result.score, result.notes) == (100, [])


def test_a_wrong_sigmoid_costs_once_and_its_correction_stays_off_the_leaderboard(grade):
    result = grade({"neural_net.py": replaced(REFERENCE, SIGMOID, "return np.zeros(np.shape(a))")})
    assert result.score == 90 + result.question_score("sigmoid")[0] < 100
    assert "digits 10 / 10 graded with" in report(result)
    assert [entry.value < 20 for entry in result.leaderboard] == [True]


def test_a_rerun_does_not_wait_for_the_demonstration():
    bundle = built(Assignment(REPOSITORY, "neural-net"))
    work = Submission.of_source(f"{REFERENCE}\nimport time\ndef demo(): time.sleep(1)\nX = demo()", bundle)
    with Sandbox(bundle, confined=False) as sandbox:
        host = sandbox.host(work, bundle.private.corrections["sigmoid"])
        host.load()
        host.close()
    assert any("no graded definition needs" in note for note in host.loaded.notes)


def test_a_hanging_sigmoid_costs_once():
    bundle = built(Assignment(REPOSITORY, "neural-net"))
    public = replace(bundle.public, config=replace(bundle.config, limits=Limits(check_seconds=2)))
    bundle = Bundle(bundle.root, public, bundle.private)
    hanging = Submission.of_source(replaced(REFERENCE, SIGMOID, "import time; time.sleep(1000)"), bundle)
    with Grader(bundle) as grader, Sandbox(bundle, confined=True) as sandbox:
        result = grader.grade(hanging, sandbox)
    assert result.score == 90 + result.question_score("sigmoid")[0] < 100
    assert sum("within 2 s" in entry.message for entry in result.checks) == 1
