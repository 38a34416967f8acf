"""What the tests share: running the command, and writing small courses."""

import contextlib
import glob
import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.submission.read import read_submission

REPOSITORY = Path(__file__).parents[1]
REFERENCE = (REPOSITORY / "solutions/neural-net/neural_net.py").read_text(encoding="utf-8")
CHECK_IMPORTS = """\
import numpy as np
import pytest
from gradescope_utils.autograder_utils.decorators import *
from autograder import *
"""


def run(*command, cwd=None, env=None, **options):
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    options.setdefault("timeout", 280)
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", **options)


def ok(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments, **options):
    return ok(sys.executable, "-m", "uv", "--quiet", *arguments, env={"UV_SYSTEM_CERTS": "1"}, **options)


def autograder(*arguments, course=REPOSITORY, **options):
    """Run the real command."""
    return run(sys.executable, "-m", "autograder", *(["--course", course] if course else []), *arguments, **options)


def grade(name, submission, *options, course=REPOSITORY):
    """The terminal report and the results.json of `autograder grade`."""
    results = Path(f"{submission}.results.json")
    done = autograder("grade", name, submission, "--json", results, *options, course=course)
    assert done.returncode == 0, done.stderr
    return done.stdout, json.loads(results.read_text())


@contextlib.contextmanager
def grading(course, name):
    """Yields a function from a submission's path to its `Result`, graded confined. It saves a start-up for each."""
    bundle = built(Assignment(course, name))
    with Grader(bundle) as grader, Sandbox(bundle, confined=True) as sandbox:

        def graded(path, diagnosed=False, **options):
            submission = read_submission(path, bundle)
            result = grader.grade(submission, sandbox, **options)
            return grader.diagnose(result, submission, sandbox) if diagnosed else result

        yield graded


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
    return root


def replaced(source, old, new):
    assert old in source
    return source.replace(old, new)


def python(version):
    """An interpreter of that version, such as "3.10", or a skip."""
    home = os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")
    for path in [*glob.glob(f"{home}/versions/{version}.*/bin/python"), shutil.which(f"python{version}")]:
        if path and run(path, "-c", "import ensurepip").returncode == 0:
            return Path(path)
    pytest.skip(f"Python {version} is not installed")
