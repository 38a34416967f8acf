import csv
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import CHECK_IMPORTS, run, write

from autograder.cli import main

SOLUTION = "def double(a):\n    # BEGIN SOLUTION\n    return 2 * a\n    # END SOLUTION\n"
FILES = {
    "assignments/hw/assignment.toml": 'title = "Double"\nmodule = "hw"\nlimits.check_seconds = 1\n',
    "assignments/hw/checks/test_double.py": CHECK_IMPORTS
    + "@weight(4)\ndef test_public(student):\n    assert student.double(3) == 6\n",
    "solutions/hw/hw.py": SOLUTION,
    "solutions/hw/data/held_out.txt": "21",
    "solutions/hw/checks/test_double.py": CHECK_IMPORTS
    + "@weight(6)\ndef test_hidden(student, data):\n"
    + "    assert student.double(int(data('held_out.txt').read_text())) == 42\n",
    "class/ada/hw.py": SOLUTION,
}


class Course:
    """An assignment worth 10 points and a class of one, with a cache and a temporary folder of their own."""

    def __init__(self, root):
        self.root, self.cache, self.temporary = write(root, FILES), root / "cache/nn-autograder", root / "tmp"
        self.temporary.mkdir()
        self.environment = {"XDG_CACHE_HOME": root / "cache", "TMPDIR": self.temporary}

    def write(self, files):
        write(self.root, files)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def configure(self, line):
        self.edit("assignments/hw/assignment.toml", "title =", f"{line}\ntitle =")

    def run(self, *arguments, within=()):
        """Run the command: in this process, which saves a start-up, or by way of the command `within`."""
        if within or "PYTHONPATH" in self.environment:
            return run(*(within or [sys.executable]), "-m", "autograder", *arguments, env=self.environment)
        environment = {name: str(value) for name, value in self.environment.items()}
        done = CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)
        return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)

    def score(self, *options):
        done = self.run("grade", "hw", "class/ada", "--json", "results.json", *options)
        assert done.returncode == 0, done.stderr
        return json.loads((self.root / "results.json").read_text())["score"]

    def grade_class(self, *options, within=()):
        """The rows of grades.csv, by student."""
        done = self.run("grade-class", "hw", "class", "--out", "out", *options, within=within)
        assert done.returncode == 0, done.stderr
        rows = csv.DictReader((self.root / "out/grades.csv").read_text("utf-8-sig").splitlines())
        return {row["student"]: row for row in rows}


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)
