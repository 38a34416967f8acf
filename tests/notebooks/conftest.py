import contextlib
import sys

import pytest
from click.testing import CliRunner
from masters import handout_of, save
from support import grading

from autograder.cli import main


def invoke(course, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)
        return CliRunner().invoke(main, ["--course", *map(str, (course, *arguments))], catch_exceptions=False)


class Course:
    """A course whose assignment `hw` comes from a master notebook."""

    def __init__(self, root):
        self.root, self.path = root, root / "course"

    def run(self, *arguments):
        return invoke(self.path, *arguments)

    def start(self, master):
        return self.run("new", "hw", "--from", save(self.root / "theirs/master.ipynb", master))

    def build(self, master):
        for done in (self.start(master), self.run("build")):
            assert done.exit_code == 0, done.output
        self.files, self.handout = handout_of(self.path, "hw")
        return self

    @contextlib.contextmanager
    def grading(self):
        with grading(self.path, "hw") as graded:
            yield lambda work, **options: graded(save(self.root / "work/mine.ipynb", work), **options)

    def results(self, works):
        with self.grading() as graded:
            return {name: graded(work) for name, work in works.items()}


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda: Course(tmp_path_factory.mktemp("notebook"))
