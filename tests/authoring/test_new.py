import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import CHECK_IMPORTS, autograder, replaced, run, write


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_course_passes_audit_and_its_stub_is_current(cli, tmp_path):
    assert cli("--course", "not/yet", "new", "hw1").exit_code == 0
    audit = autograder("audit", "--seeds", 3, course=tmp_path / "not/yet")
    assert audit.returncode == 0 and audit.stdout.count(" ok ") == 6, audit.stdout
    assert cli("--course", "not/yet", "build").output.count("Wrote") == 2
    assert "hw1/GUIDE.md" in zipfile.ZipFile("not/yet/dist/hw1/handout.zip").namelist()


@pytest.mark.parametrize(
    "name, module",
    [("K-Means", "k_means"), ("01-intro", "hw_01_intro")]
    + [(name, f"hw_{name}") for name in ("random", "numpy", "class", "check", "mistakes", "tools")],
)
def test_the_module_gets_a_name_that_works(cli, tmp_path, name, module):
    write(tmp_path, {"handout/tools.py": ""})
    cli("new", name)
    graded = cli("grade", name, f"solutions/{name}/{module}.py", "--json", "results.json")
    assert graded.exit_code == 0 and '"score": 10' in Path("results.json").read_text(), graded.output


@pytest.mark.parametrize("name", ["hw", "half", "../out", ".hidden", "a b", "", "hw.py"])
def test_a_taken_or_unusable_name_changes_nothing(course, cli, name):
    write(course, {"solutions/half/notes.txt": "Mine"})
    before, done = contents(course), cli("new", name)
    assert done.exit_code == 2 and done.output.startswith("Error: ")
    assert contents(course) == before


def test_a_second_assignment_joins_the_course_above_and_keeps_its_guide(course, cli, monkeypatch):
    write(course, {"handout/GUIDE.md": "Mine"})
    monkeypatch.chdir("solutions/hw")
    cli("new", "hw2")
    assert (course / "assignments/hw2/hw2.py").is_file()
    assert (course / "handout/GUIDE.md").read_text() == "Mine"


@pytest.mark.parametrize("folder", ["assignments", "solutions"])
def test_the_smallest_assignment(cli, tmp_path, folder):
    files = {
        "assignments/a/assignment.toml": 'title = "A"\nmodule = "a"',
        "solutions/a/a.py": "def f(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION\n",
        f"{folder}/a/checks/test_f.py": f"{CHECK_IMPORTS}@weight(2)\ndef test_f(student): assert student.f(2) == 4",
    }
    write(tmp_path, files)
    assert cli("build").exit_code == 0
    assert cli("grade", "a", "solutions/a/a.py", "--json", "results.json").exit_code == 0
    assert '"score": 2' in Path("results.json").read_text()
    zipfile.ZipFile("dist/a/handout.zip").extractall("student")
    shutil.copy("solutions/a/a.py", "student/a")
    checked = run(sys.executable, "check.py", cwd="student/a")
    assert checked.returncode == 0 and not checked.stderr, checked.stdout + checked.stderr


def test_zips_are_the_same_from_another_place_and_a_cold_cache(course, tmp_path_factory):
    zips = []
    for number in range(2):
        place = tmp_path_factory.mktemp("place" * (number + 1))
        shutil.copytree(course, place / "course", copy_function=shutil.copyfile)
        settings = {"XDG_CACHE_HOME": place / "cache", "PYTHONHASHSEED": number, "TZ": f"UTC+{9 * number}"}
        assert autograder("build", course=place / "course", env=settings, umask=0o77 * number).returncode == 0
        zips.append({path.name: data for path, data in contents(place / "course/dist").items()})
    assert len(zips[0]) == 2 and zips[0] == zips[1]


def test_a_library_is_allowed_and_required_by_both_zips(course, cli):
    config, reference = Path("assignments/hw/assignment.toml"), Path("solutions/hw/hw.py")
    write(course, {"attempt.py": replaced(reference.read_text(), "return np.mean", "import mdurl; return np.mean")})
    assert "mdurl is not allowed" in cli("grade", "hw", "attempt.py").output
    config.write_text(f'libraries = ["mdurl"]\n{config.read_text()}')
    assert "10 / 10" in cli("grade", "hw", "attempt.py").output
    cli("build")
    assert b"\nmdurl\n" in zipfile.ZipFile("dist/hw/handout.zip").read("hw/requirements.txt")
    assert b"\nmdurl\n" in zipfile.ZipFile("dist/hw/gradescope.zip").read("requirements.txt")


def test_the_cache_is_private_reused_and_cleared_of_old_entries(course, cli, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(course / "cache"))
    cache = course / "cache/nn-autograder"
    cli("build")
    [entry] = cache.iterdir()
    made = (entry / "checks/public.bin").stat().st_mtime_ns
    cli("build")
    assert (entry / "checks/public.bin").stat().st_mtime_ns == made and cache.stat().st_mode & 0o777 == 0o700
    os.utime(entry, (0, 0))
    write(course, {"solutions/hw/data/new.txt": "1"})
    cli("build")
    assert not entry.exists() and len(list(cache.iterdir())) == 1


def test_one_refusal_stops_every_zip(course, cli):
    cli("new", "later")
    write(course, {"solutions/later/later.py": "def oops(:"})
    assert cli("build").exit_code == 1
    assert not Path("dist").exists()


@pytest.mark.parametrize("statement, options", [("breakpoint()", []), ("1 / 0", ["--pdb"])])
def test_a_debugger_stops_inside_the_reference(course, statement, options):
    reference = course / "solutions/hw/hw.py"
    reference.write_text(replaced(reference.read_text(), "return np.mean", f"{statement}\n    return np.mean"))
    check = "assignments/hw/checks/test_loss.py::test_value"
    done = run(sys.executable, "-m", "pytest", check, *options, cwd=course, input="p 'shape', p.shape\nq\n")
    assert f"> {reference}" in done.stdout and "('shape', (5,))" in done.stdout, done.stdout
