"""The two zips: the handout for students, and the autograder for Gradescope."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from autograder.build.cache import built
from autograder.build.cache_key import PACKAGE
from autograder.build.outputs import requirements, writeup
from autograder.build.outputs.notebook import notebook
from autograder.course import answer_sheet
from autograder.course.assignment import Assignment, files_below, read_text
from autograder.runtime.model.bundle import HANDOUT_HOME, HANDOUT_PUBLIC_FILE, PUBLIC_FILE, Bundle
from autograder.runtime.model.config import PYTHONS

_TEMPLATES = Path(__file__).with_name("files")
_HIDDEN_AS = {"pytest.ini": ".pytest.ini", "handout_plugin.py": f"{HANDOUT_HOME}/handout_plugin.py"}
_DEADLINE_SLACK = 60  # seconds for starting up and reporting


def outputs(assignment: Assignment, folder: Path) -> dict[Path, bytes]:
    """Everything that `build` writes for an assignment: its zips in `folder`, and its stub if that is out of date."""
    bundle = built(assignment)
    files = {folder / "handout.zip": _handout(assignment, bundle), folder / "gradescope.zip": _gradescope(bundle)}
    stubs = {assignment.public / name: stub for name, stub in bundle.public.stub.items() if not assignment.notebook}
    if stale := {path: stub for path, stub in stubs.items() if not path.is_file() or read_text(path) != stub}:
        from autograder.build.refusals.leaks import refuse_solved_stub
        from autograder.course.solution import Solution

        refuse_solved_stub(Solution(assignment))
        files |= {path: stub.encode() for path, stub in stale.items()}
    return files


def _handout(assignment: Assignment, bundle: Bundle) -> bytes:
    files = {name: path.read_bytes() for name, path in assignment.published_files.items()}
    files |= {f"{HANDOUT_HOME}/{name}": data for name, data in _runtime().items()}
    files |= {_HIDDEN_AS.get(name, name): data for name, data in _templates("handout").items()}
    files["requirements.txt"] = requirements.merged(files["requirements.txt"], bundle.private.requirements)
    files[HANDOUT_PUBLIC_FILE] = (bundle.root / PUBLIC_FILE).read_bytes()
    files |= _from_master(assignment, bundle) if assignment.notebook else _from_stub(assignment, bundle)
    return _zip({f"{assignment.name}/{name}": data for name, data in files.items()})


def _from_master(assignment: Assignment, bundle: Bundle) -> dict[str, bytes]:
    """The notebook is the write-up, the stub and the answer sheet at once."""
    from autograder.build.outputs.master_handout import students_notebook

    assert assignment.notebook
    checked = {check.question for check in bundle.public.checks}
    text = students_notebook(assignment.name, assignment.notebook.conversion, checked)
    files = {f"{bundle.config.module}.ipynb": text.encode()}
    return files | (
        {"README.html": writeup.page(assignment).encode()} if "README.md" in assignment.published_files else {}
    )


def _from_stub(assignment: Assignment, bundle: Bundle) -> dict[str, bytes]:
    files = {name: stub.encode() for name, stub in bundle.public.stub.items()}
    if bundle.public.layout.is_one_file:
        [stub], text = bundle.public.stub.values(), writeup.markdown(assignment)
        unchecked = bundle.config.questions.keys() - {check.question for check in bundle.checks}
        files[f"{bundle.config.module}.ipynb"] = notebook(
            assignment.name, bundle.config, stub, text, unchecked
        ).encode()
    if bundle.config.hand_marked and answer_sheet.FILE not in assignment.published_files:
        files[answer_sheet.FILE] = answer_sheet.sheet(bundle.config, bundle.public.layout.is_one_file).encode()
    files["README.html"] = writeup.page(assignment).encode()
    return files


def _gradescope(bundle: Bundle) -> bytes:
    files = {f"bundle/{name}": path.read_bytes() for name, path in files_below(bundle.root).items()}
    files |= _runtime() | _templates("gradescope")
    ours = _templates("handout")["requirements.txt"] + files["requirements.txt"]
    files["requirements.txt"] = requirements.merged(ours, bundle.private.requirements)
    files["versions.txt"] = requirements.installed_versions(files["requirements.txt"])
    pythons = bundle.config.python or " ".join(reversed(PYTHONS))
    files["setup.sh"] = files["setup.sh"].replace(b"@PYTHONS@", pythons.encode())
    deadline = int(bundle.config.limits.submission_seconds) + _DEADLINE_SLACK
    files["run_autograder"] = files["run_autograder"].replace(b"@DEADLINE@", str(deadline).encode())
    return _zip(files)


def _runtime() -> dict[str, bytes]:
    files = {f"runtime/{name}": path for name, path in files_below(PACKAGE / "runtime").items()}
    files |= {name: PACKAGE / name for name in ("__init__.py", "pytest_plugin.py")}
    return {f"autograder/{name}": path.read_bytes() for name, path in files.items()}


def _templates(folder: str) -> dict[str, bytes]:
    return {name: path.read_bytes().replace(b"\r\n", b"\n") for name, path in files_below(_TEMPLATES / folder).items()}


def _zip(files: Mapping[str, bytes]) -> bytes:
    """The same bytes for the same files, whenever and wherever it is made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, so that the mode counts
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
