"""A gradescope-utils suite that runs the submission through `subprocess`."""

import pytest
from support import grading, replaced, write

PROGRAM = """\
import sys


def total(numbers):
    # BEGIN SOLUTION
    return sum(numbers)
    # END SOLUTION


if __name__ == "__main__":
    print(total(map(int, [sys.argv[1], *input().split()])))
"""
# The same with no functions and no main guard, as many such assignments are.
SCRIPT = "import sys\n# BEGIN SOLUTION\nprint(sum(map(int, [sys.argv[1], *input().split()])))\n# END SOLUTION\n"
SUITE = """\
import subprocess
import sys
import unittest
from subprocess import PIPE, Popen

from gradescope_utils.autograder_utils.decorators import weight


class TestProgram(unittest.TestCase):
    @weight(3)
    def test_output(self):
        {call}
        self.assertEqual(run.stdout.strip(), "6")
"""
REPLACEMENT = "run = run_program(adder, '1', stdin='2 3')"


def course_with(root, suite, program=PROGRAM):
    files = {
        "assignments/hw/assignment.toml": 'title = "Adder"\nmodule = "adder"',
        "solutions/hw/adder.py": program,
        "solutions/hw/checks/tests/__init__.py": "",
        "solutions/hw/checks/tests/test_program.py": suite,
    }
    return write(root, files)


@pytest.mark.parametrize(
    "call",
    [
        'run = subprocess.run([sys.executable, "/autograder/submission/adder.py", "1"], input="2 3", text=True)',
        'run = Popen("python3 -u adder.py 1".split(), stdin=PIPE, stdout=PIPE); run.communicate("2 3")',
        'run = subprocess.Popen("python3 adder.py 1", shell=True, stdin=PIPE); run.stdin.write("2 3")',
    ],
)
def test_it_is_refused_with_the_line_to_write(cli, tmp_path, call):
    course_with(tmp_path, SUITE.format(call=call))
    done = cli("build")
    assert done.exit_code == 1 and "tests/test_program.py:12: subprocess." in done.output and REPLACEMENT in done.output


@pytest.mark.parametrize("program", [PROGRAM, SCRIPT], ids=["functions", "script"])
def test_that_line_works(tmp_path, program):
    course_with(
        tmp_path, "import adder\nfrom autograder import run_program\n" + SUITE.format(call=REPLACEMENT), program
    )
    works = write(tmp_path, {"right/adder.py": program, "wrong/adder.py": replaced(program, "sum(", "max(")})
    with grading(tmp_path, "hw") as graded:
        assert [graded(works / name).score for name in ("right", "wrong")] == [3, 0]
