"""The real handout, unzipped away from the repository."""

import ast
import shutil
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from support import REFERENCE, REPOSITORY, autograder, grade, python, replaced, run, uv

SAMPLE = (REPOSITORY / "examples/neural_net.py").read_text(encoding="utf-8")


@pytest.fixture
def handout(zips, tmp_path):
    zipfile.ZipFile(zips / "handout.zip").extractall(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["neural-net"]
    return tmp_path / "neural-net"


def check(handout, source, *arguments, **options):
    (handout / "neural_net.py").write_text(source, encoding="utf-8")
    return run(sys.executable, "check.py", *arguments, cwd=handout, **options)


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    """The folder that every assignment's zips were built into, and what `build` said."""
    out = tmp_path_factory.mktemp("course")
    done = autograder("build", "--out", out)
    assert done.returncode == 0, done.stderr
    return out, done.stdout


def test_the_committed_stubs_are_up_to_date(whole_course):
    written = [line for line in whole_course[1].splitlines() if line.startswith("Wrote")]
    assert written and all(line.endswith(".zip") for line in written)


def test_a_student_needs_only_the_requirements_even_with_the_oldest_numpy(handout, whole_course, tmp_path):
    uv("venv", "--python", python("3.10"), tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", "-r", "requirements.txt", "numpy==1.26.*", cwd=handout)
    tools = tmp_path / "venv/bin"
    for source, status, words in [
        (None, 1, "0 / 60 points in the public checks; 40 more are hidden"),
        (SAMPLE, 1, "The loss is a mean"),
        (REFERENCE, 0, "60 / 60 points"),
    ]:
        if source:
            (handout / "neural_net.py").write_text(source, encoding="utf-8")
        done = run(tools / "python", "check.py", cwd=handout)
        assert (done.returncode, words in done.stdout) == (status, True), done.stdout + done.stderr
        assert run(tools / "pytest", "-q", cwd=handout).returncode == status
    for folder in whole_course[0].iterdir():
        zipfile.ZipFile(folder / "handout.zip").extractall(folder)
        module = f"{folder.name.replace('-', '_')}.py"
        solutions, handout = REPOSITORY / "solutions" / folder.name, folder / folder.name
        is_package = not (solutions / module).exists()
        if is_package:
            shutil.copytree(solutions / folder.name, handout / folder.name, dirs_exist_ok=True)
        else:
            shutil.copy(solutions / module, handout)
        done = run(tools / "python", "check.py", cwd=handout)
        assert (done.returncode, "60 / 60 points" in done.stdout) == (0, True), done.stdout + done.stderr
        if not is_package:  # whose experiments take a minute
            demo = run(tools / "python", handout / module, cwd=folder)  # from another folder, as an editor may run it
            assert (demo.returncode, bool(list(folder.glob("*.png")))) == (0, True), demo.stderr


def test_nothing_private_or_for_instructors_is_in_it(zips):
    archive = zipfile.ZipFile(zips / "handout.zip")
    assert not [name for name in archive.namelist() if any(w in name for w in ("held_out", "hidden", "packaging"))]
    content = b"".join(map(archive.read, archive.namelist()))
    for secret in (b"np.exp(-np.logaddexp(0, -a))", b"LEADERBOARD_SHUFFLE_SEED", b"497 held-out digits right"):
        assert secret not in content


def test_a_student_sees_only_their_own_files(handout):
    seen = {path.name for path in handout.iterdir() if not path.name.startswith(".")}
    assert seen.isdisjoint({"autograder", "conftest.py", "pytest.ini"}) and not list(handout.glob("checks/*.bin"))


def test_scratch_files_in_the_students_folder_break_nothing(handout):
    for name in ("random", "copy", "code", "numbers", "pytest", "matplotlib", "autograder"):
        (handout / f"{name}.py").write_text("raise RuntimeError('a scratch file was imported')")
    with (handout / "weights.npy").open("wb") as checkpoint:
        checkpoint.truncate(101 * 2**20)
    done = check(handout, REFERENCE, "sigmoid")
    assert (done.returncode, "6 / 6 points" in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.parametrize("version", ["2.7", "3.8", "3.9"])
def test_an_old_python_gets_one_sentence(handout, version):
    done = run(python(version), "check.py", cwd=handout)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert f"needs Python 3.10 or newer, and this is Python {version}." in done.stderr


def test_one_question_can_be_checked_and_points_to_the_earlier_cause(handout):
    assert check(handout, SAMPLE, "sigmoid").returncode == 0
    done = check(handout, SAMPLE, "backward")
    assert done.returncode == 1
    assert "fix softmax first" in done.stdout
    assert "Hint" not in done.stdout
    assert "expected" in done.stdout
    wrong = check(handout, SAMPLE, "sigmod")
    assert (wrong.returncode, "The questions are: sigmoid" in wrong.stderr) == (2, True)


@pytest.mark.parametrize("body", ["return a.nonsense", "return a", "breakpoint(); return a"])
def test_pdb_stops_in_the_students_function(handout, body):
    source = replaced(REFERENCE, "return np.exp(-np.logaddexp(0, -a))", body)
    done = check(handout, source, "--pdb", input="p 'seen', type(a)\nc\nc\n")
    assert "sigmoid()" in done.stdout
    assert "('seen', <class 'numpy.ndarray'>)" in done.stdout


def solved_notebook(handout, source):
    """The handout's notebook with each function's cell filled in."""
    functions = {n.name: ast.get_source_segment(source, n) for n in ast.parse(source).body if hasattr(n, "name")}
    notebook = nbformat.read(handout / "neural_net.ipynb", 4)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code" and "NotImplementedError" in cell.source:
            cell.source = functions[cell.source[4 : cell.source.index("(")]]
    return notebook


def outputs(notebook, folder):
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    return {cell.source: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def test_the_notebook_checks_the_live_functions_and_can_be_submitted(handout):
    notebook = solved_notebook(handout, REFERENCE)
    flat = "def sgd_step(params, grads, lr):\n    return params\n\ncheck('sgd')\nsgd_step = right"
    notebook.cells.append(nbformat.v4.new_code_cell(f"right = sgd_step\n{flat}"))
    draws = "np.random.seed(5); check('sigmoid'); print(np.random.random() == np.random.RandomState(5).random_sample())"
    notebook.cells.insert(-1, nbformat.v4.new_code_cell(draws))
    shown = outputs(notebook, handout)
    assert "".join(output.text for output in notebook.cells.pop(-2).outputs).endswith("True\n")
    checked = [found[0].text for source, found in shown.items() if source.startswith("check(")]
    assert len(checked) == 7
    assert all("ok" in text and "FAIL" not in text for text in checked)
    assert any("image/png" in output.get("data", {}) for output in shown["demo()"])
    report, *pictures = notebook.cells.pop().outputs
    assert "FAIL" in report.text
    assert "image/png" in pictures[0].data
    nbformat.write(notebook, handout / "neural_net.ipynb")
    report, results = grade("neural-net", handout / "neural_net.ipynb")
    assert (results["score"], "Note" in report) == (100, False)


def test_alone_in_colab_the_notebook_asks_for_the_handout(handout, zips, tmp_path):
    notebook = solved_notebook(handout, REFERENCE)
    del notebook.cells[[cell.source for cell in notebook.cells].index('check("sigmoid")') + 1 :]
    mock_colab = f"""
import shutil, subprocess, sys, types
def upload():
    shutil.copy({str(zips / "handout.zip")!r}, "handout (1).zip")
    return {{"handout (1).zip": b""}}
sys.modules["google"] = types.ModuleType("google")
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=upload))
subprocess.run = lambda command, **_: print("ran", *command[1:])
"""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(mock_colab))
    (tmp_path / "content").mkdir()
    _, setup, *_, checked = outputs(notebook, tmp_path / "content").values()
    assert "ran -m pip install -q -r requirements.txt" in "".join(output.text for output in setup)
    assert "6 / 6 points" in checked[0].text
    notebook.cells[0].source += "upload = sys.modules['google.colab'].files.upload = dict"  # as if cancelled
    assert "6 / 6 points" in list(outputs(notebook, tmp_path / "content").values())[-1][0].text  # after a restart
    with pytest.raises(CellExecutionError, match="Run this cell again"):
        outputs(notebook, tmp_path / "content/neural-net/data")


def test_the_write_up_shows_its_maths_and_pictures_offline(zips, tmp_path, page):
    (tmp_path / "alone.html").write_bytes(zipfile.ZipFile(zips / "handout.zip").read("neural-net/README.html"))
    page.goto((tmp_path / "alone.html").as_uri())
    assert page.locator("math mfrac").first.bounding_box()["height"] > 15
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert "$" not in page.inner_text("body")
