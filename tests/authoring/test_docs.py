"""Follows the authors' pages from an empty folder, as a reader would."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support import CHECK_IMPORTS, REPOSITORY, run, write

from autograder.course.assignment import Assignment
from autograder.runtime.model.config import Limits


def blocks(page):
    """Each fenced block: the line that introduces it, its language and its text."""
    return re.findall(r"(.*)\n\n```(\w+)\n((?s:.*?))```(?=\n)", (REPOSITORY / "docs" / page).read_text("utf-8"))


@pytest.mark.parametrize("page", ["tutorial.md", "assignment.md", "gradescope.md", "migrating.md"])
def test_every_command_and_example_works(cli, tmp_path, page):
    assert 2 * len(blocks(page)) == (REPOSITORY / "docs" / page).read_text("utf-8").count("```")
    output = ""
    shutil.copy(REPOSITORY / "examples/master.ipynb", tmp_path)
    for introduction, language, text in blocks(page):
        if language == "sh":
            for program, *arguments in map(shlex.split, text.splitlines()):
                if program == "autograder":
                    status, output = (done := cli(*arguments)).exit_code, done.output
                else:
                    status, output = (done := run(sys.executable, "-m", program, *arguments)).returncode, done.stdout
                assert status == 0, output
        elif language == "text":
            assert " ".join(text.split()) in " ".join(output.split())
        else:
            verb, name = re.search(r"(Add to|Save as) `(.*)`:$", introduction).groups()
            write(tmp_path, {name: (Path(name).read_text() + "\n\n" if verb == "Add to" else "") + text})
    if page == "assignment.md":
        assert Assignment(tmp_path, "hw1").config.limits == Limits()


def test_the_example_of_a_mistake_gives_its_hint(cli, tmp_path):
    [example] = [text for _, _, text in blocks("checks.md") if "@mistake" in text]
    sigmoid = "import numpy as np\ndef sigmoid(a):\n # BEGIN SOLUTION\n return 1 / (1 + np.exp(-a))\n # END SOLUTION"
    check = "@weight(1)\ndef test_values(student, reference):\n assert_close(student.sigmoid(2), reference.sigmoid(2))"
    files = {
        "assignments/net/assignment.toml": 'title = "Net"\nmodule = "neural_net"',
        "assignments/net/checks/test_sigmoid.py": CHECK_IMPORTS + check,
        "solutions/net/neural_net.py": sigmoid,
        "solutions/net/mistakes.py": example,
        "attempt.py": sigmoid.replace("-a", "a"),
    }
    write(tmp_path, files)
    assert "check the sign in the exponent" in " ".join(cli("grade", "net", "attempt.py").output.split())
