"""The package as an instructor gets it: installed into a clean environment, away from this checkout."""

import csv
import json
import os
import shutil
import zipfile

import pytest
from support import REPOSITORY, ok, python, replaced, uv, write


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree's package and of its flagship assignment, solution included."""
    root = tmp_path_factory.mktemp("clone")
    for folder in ("autograder", "handout", "assignments/neural-net", "solutions/neural-net"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / file, root)
    for command in ("init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m Copy"):
        ok("git", *command.split(), cwd=root)
    return root


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    out = tmp_path_factory.mktemp("wheel")
    uv("build", "--out-dir", out, clone)  # by way of the sdist
    return next(out.glob("*.whl"))


@pytest.fixture(scope="module")
def gradescope(tmp_path_factory):
    """Grades with a zip under Python 3.10, as Gradescope would. Zips that install the same share one set-up."""
    root = tmp_path_factory.mktemp("gradescope")
    settings = {"AUTOGRADER_ROOT": root, "PATH": f"{python('3.10').parent}{os.pathsep}{os.environ['PATH']}"}

    def grade(archive, source):
        shutil.rmtree(root / "source", ignore_errors=True)
        zipfile.ZipFile(archive).extractall(root / "source")
        if not (root / "venv").exists():
            ok("bash", root / "source/setup.sh", env=settings)
        write(root, {"submission/hw1.py": source})
        ok("bash", root / "source/run_autograder", env=settings)
        return json.loads((root / "results/results.json").read_text())

    return grade


def test_the_wheel_is_typed_and_holds_the_whole_package_and_nothing_else(clone, wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == set(ok("git", "ls-files", "autograder", cwd=clone).split())
    assert {"autograder/py.typed", "autograder/runtime/reports/templates/base.html"} <= packed


@pytest.mark.parametrize("version, origin", [("3.10", "wheel, oldest dependencies"), ("3.13", "git, newest")])
def test_every_command_works_once_installed(clone, wheel, gradescope, tmp_path, version, origin):
    uv("venv", "--python", python(version), tmp_path / "venv")
    if origin.startswith("wheel"):
        # Listed too, since uv counts only what it is given by name as direct.
        metadata = zipfile.ZipFile(wheel).read(f"{wheel.name.partition('-py3')[0]}.dist-info/METADATA").decode()
        needs = [
            line[15:] for line in metadata.splitlines() if line.startswith("Requires-Dist") and "extra" not in line
        ]
        uv("pip", "install", "--python", tmp_path / "venv", "--resolution", "lowest-direct", wheel, *needs)
    else:
        uv("pip", "install", "--python", tmp_path / "venv", f"git+{clone.as_uri()}")
    course = write(tmp_path / "course", {"class/empty/hw1.py": ""})

    def autograder(*arguments):
        return ok(tmp_path / "venv/bin/autograder", *arguments, cwd=course)

    autograder("new", "hw1")
    autograder("build")
    autograder("audit", "--seeds", 2)
    correct = (course / "solutions/hw1/hw1.py").read_text()
    wrong = replaced(correct, "np.mean((p - y) ** 2)", "np.mean(p - y) ** 2")
    write(course, {"class/right/hw1.py": correct, "class/wrong/hw1.py": wrong})
    assert "You square the mean error" in autograder("grade", "hw1", "class/wrong", "--html", "feedback.html")
    autograder("grade-class", "hw1", "class", "--out", "graded")
    rows = csv.DictReader((course / "graded/grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: float(row["total"]) for row in rows} == {"empty": 0, "right": 10, "wrong": 3}
    assert "3 passed" in ok(tmp_path / "venv/bin/pytest", "assignments/hw1", "solutions/hw1", cwd=course)
    assert gradescope(course / "dist/hw1/gradescope.zip", wrong)["score"] == 3
    assert "100 points" in autograder("--course", clone, "list")
