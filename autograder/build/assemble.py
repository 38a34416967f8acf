"""Builds a bundle, in steps that each may refuse."""

import ast
import re
import shutil
import tempfile
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.build import catalogue, from_notebook, libraries, rubric, try_checks
from autograder.build.corrections import corrections
from autograder.build.dependence import with_dependence
from autograder.build.error_locator import Locator
from autograder.build.leaderboard import with_reference_values
from autograder.build.outputs.notebook import own_cells
from autograder.build.refusals import lint
from autograder.build.refusals.leaks import refuse_leaks
from autograder.build.statelessness import with_statelessness
from autograder.build.time_limit import time_limit
from autograder.course.assignment import Assignment
from autograder.course.solution import Solution
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.loading.notes import bare_lines
from autograder.runtime.loading.statements import DEFINITIONS
from autograder.runtime.model.bundle import PRIVATE_FILE, PUBLIC_FILE, Bundle, Check, Private, Public
from autograder.runtime.model.config import Config, Question
from autograder.runtime.model.result import total

_GENERATED = r"check\.py|conftest\.py|pytest\.ini|requirements\.txt|README\.html|(autograder|hidden)/.*"


def build(assignment: Assignment, root: Path) -> None:
    solution = Solution(assignment)
    refuse_leaks(solution)
    bundle = draft(solution, root)
    mistakes = catalogue.read_catalogue(solution, bundle.config)
    locator = Locator(assignment, root)
    with Sandbox(bundle, confined=False) as sandbox, _open_grader(bundle) as grader:
        checks = rubric.read_rubric(grader, locator)
        try_checks.try_loading(grader, solution)
        checks = with_statelessness(checks, grader.suite, [file.tree for file in solution.files.values()], root)
        checks = from_notebook.with_state_of_cells(checks, assignment)
        checks, recordings = try_checks.try_reference(grader, sandbox, locator, checks)
        checks = with_dependence(checks, solution, bundle.config)
        hidden = [check for check in checks if not check.is_public]
        public = replace(
            bundle.public,
            entry_points=_entry_points(bundle, checks),
            checks=[check for check in checks if check.is_public],
            hidden_points={
                name: total(c.points for c in hidden if c.question == name) for name in bundle.config.questions
            },
            recordings=recordings,
        )
        private = replace(bundle.private, checks=hidden)
        grader.bundle = Bundle(root, public, private)
        try_checks.try_replay(grader, locator)
        if assignment.notebook:
            grader.bundle = from_notebook.finished(grader, sandbox)
            public, private, hidden = grader.bundle.public, grader.bundle.private, grader.bundle.private.checks
        try_checks.try_stub(grader, sandbox, locator)
        public = replace(public, mistakes=[catalogue.record(entry, grader, assignment) for entry in mistakes])
        public = replace(public, checks=[with_reference_values(check, grader, sandbox) for check in public.checks])
        private = replace(private, checks=[with_reference_values(check, grader, sandbox) for check in hidden])
    for name, part in ((PUBLIC_FILE, public), (PRIVATE_FILE, private)):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(msgspec.msgpack.encode(part))
    for stale in list(root.rglob("__pycache__")):  # they name the draft's folder
        shutil.rmtree(stale)


def _entry_points(bundle: Bundle, checks: list[Check]) -> list[str]:
    """The reference's top-level names that questions define or checks use."""
    layout = bundle.public.layout
    used = {name for check in checks for name in check.uses}
    defined = [f"{name}." for question in bundle.config.questions.values() for name in question.defines]
    return sorted(
        name
        for name in bundle.public.names
        if layout.top_level_name(name) in used or any(own.startswith(f"{name}.") for own in defined)
    )


def outline(assignment: Assignment) -> tuple[Config, list[Check]]:
    """The questions and the checks, which can be known without running any."""
    with tempfile.TemporaryDirectory() as folder:
        lay_out = draft if assignment.notebook else _laid_out  # a notebook's checks need the names in its cells
        bundle = lay_out(Solution(assignment), Path(folder).resolve())
        with _open_grader(bundle) as grader:
            return bundle.config, rubric.read_rubric(grader, Locator(assignment, bundle.root))


def _open_grader(bundle: Bundle) -> Grader:
    # Generous, since check files may import large libraries.
    with time_limit(min(max(bundle.config.limits.submission_seconds, 3), 60)):
        return Grader(bundle)


def _laid_out(solution: Solution, root: Path) -> Bundle:
    """Copy the files to `root`, and describe as much as collecting the checks needs."""
    assignment, check_files = solution.assignment, solution.assignment.check_files
    config = _completed_config(solution, list(check_files.values()))
    for name, path in assignment.published_files.items():
        if re.fullmatch(rf"{_GENERATED}|{config.module}\.(py|ipynb)", name):
            raise assignment.error(path, 1, "the handout has its own file or folder of this name. Rename this one.")
    files = {name: path for name, path in assignment.published_files.items() if not _is_for_reading(name)}
    provided = [name for name in files if not name.startswith("checks/")]
    files |= {
        f"hidden/{name}": path
        for name, path in assignment.private_files.items()
        if name.startswith(("checks/", "data/"))
    }
    if "checks/conftest.py" in files:
        files.setdefault("hidden/checks/conftest.py", files["checks/conftest.py"])
    for name, path in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, root / name)
    names = solution.top_level_names
    public = Public(
        assignment.name,
        config,
        solution.layout,
        stub={},
        names=names,
        variables=[name for name in names if _is_answer(solution.definitions[name])],
        exceptions=solution.exceptions(),
        libraries=[],
        packages=[],
        provided=provided,
        boilerplate=[],
        given={},
    )
    return Bundle(root, public, Private(solution.texts, [], {}))


def draft(solution: Solution, root: Path) -> Bundle:
    """Lay out the files under `root`, and describe all that can be known without running anything."""
    assignment, check_files = solution.assignment, solution.assignment.check_files
    public = _laid_out(solution, root).public
    config = public.config
    sources = [
        *(file.path for file in solution.files.values() if file.text),
        *(assignment.published_files[name] for name in public.provided if name.endswith(".py")),
    ]
    allowed = libraries.allowed(assignment, sources)
    lint.refuse_slips(assignment, allowed)
    stubs = solution.stubs()
    cells = own_cells(assignment.name, config, *stubs.values()) if solution.layout.is_one_file else []
    public = replace(
        public,
        stub=stubs,
        libraries=allowed,
        packages=libraries.packages(assignment, allowed),
        boilerplate=sorted(bare_lines("\n".join([*stubs.values(), *cells]).split("\n"))),
        given=solution.given(),
        preloads=libraries.preloads(assignment, allowed, sources, list(check_files.values())),
    )
    requirements = libraries.requirements(assignment, {*allowed, *libraries.imported(assignment, check_files.values())})
    if assignment.notebook:
        return from_notebook.completed(Bundle(root, public, Private(solution.texts, requirements, {})), solution)
    return Bundle(root, public, Private(solution.texts, requirements, corrections(solution, config)))


def _is_answer(definition: ast.stmt) -> bool:
    """A variable, rather than a function or a class."""
    return not isinstance(definition, DEFINITIONS) and not isinstance(getattr(definition, "value", None), ast.Lambda)


def _is_for_reading(name: str) -> bool:
    return name.startswith("figures/") or name.endswith(".md")


def _completed_config(solution: Solution, check_files: list[Path]) -> Config:
    assignment, config = solution.assignment, solution.assignment.config
    seen = set()
    for name in assignment.declared_definitions:
        if name not in solution.definitions:
            advice = solution.advice_on_unknown(name)
            raise assignment.config_error(name, f"{solution.file_of(name).name} does not define {name}. {advice}")
        if name in seen:
            raise assignment.config_error(name, f"two questions define {name}. Keep it in the first.")
        if not solution.is_solution(name):
            message = f"{name} would reach the handout whole. Put # BEGIN SOLUTION and # END SOLUTION around its body."
            raise assignment.error(solution.file_of(name).path, solution.definitions[name].lineno, message)
        seen.add(name)
    ids = sorted({rubric.question_of(path) for path in check_files if rubric.question_of(path) != path.stem})
    return config if config.questions else replace(config, questions=dict.fromkeys(ids, Question()))
