"""What the bundle of a master notebook has besides that of any assignment."""

import ast
import re
import shutil

from msgspec.structs import replace

from autograder.build.corrections import corrections
from autograder.build.outputs.notebook import setup_cell
from autograder.build.refusals import boundary
from autograder.build.statelessness import is_self_contained
from autograder.course.assignment import Assignment
from autograder.course.master_notebook.convert import code_of, function_name
from autograder.course.master_notebook.corrections import cell_corrections
from autograder.course.master_notebook.model import Refused
from autograder.course.master_notebook.source import NotebookSource
from autograder.course.master_notebook.statements import as_python
from autograder.course.solution import Solution
from autograder.runtime.checks.cells.rewrite import filename_of
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.loading.notes import bare_lines
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.submission.read import Submission


def completed(bundle: Bundle, solution: Solution) -> Bundle:
    assignment, notebook = solution.assignment, solution.assignment.notebook
    assert notebook
    conversion, public, private = notebook.conversion, bundle.public, bundle.private
    _refuse_what_cannot_cross(assignment, notebook, public.libraries)
    if notebook.has_private_files:  # hidden tests run beside those, and may need the students' files too
        for name in public.provided:
            (bundle.root / "hidden/data" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle.root / name, bundle.root / "hidden/data" / name)
    ours = [setup_cell(assignment.name), "check()", "import otter", "grader.check_all()"]
    ours += [
        f'{owner}check("{name}")'
        for stop in conversion.outline.stops
        for name in stop.checked_as
        for owner in ("", "grader.")
    ]
    handed_out = [cell.handed_out or "" for cell in conversion.master.cells if cell.kind == "code"]
    bound = {name for statement in conversion.names.work if not statement.is_import for name in statement.binds}
    public = replace(
        public,
        names=[*public.names, *sorted(bound - set(public.names))],
        boilerplate=sorted({*public.boilerplate, *bare_lines("\n".join([*ours, *handed_out]).split("\n"))}),
        outline=conversion.outline,
    )
    swaps = cell_corrections(conversion, {name: question.defines for name, question in bundle.config.questions.items()})
    own = {name: question for name, question in bundle.config.questions.items() if name not in swaps}
    private = replace(
        private,
        corrections=corrections(solution, replace(bundle.config, questions=own)) | swaps,
        before_each_cell=conversion.before_each_cell,
    )
    return Bundle(bundle.root, public, private)


def _refuse_what_cannot_cross(assignment: Assignment, notebook: NotebookSource, libraries: list[str]) -> None:
    """Most such tests fail on the reference. These would pass whatever the student wrote."""
    conversion = notebook.conversion
    for test in conversion.tests:
        imports = [source for source in conversion.names.set_up(test) if source.startswith(("import ", "from "))]
        tree = ast.parse("\n".join([as_python(test.source), *imports]))
        for line, problem in boundary.unsupported(tree, "__main__", libraries):
            raise assignment.cell_error(notebook.path, Refused(test.cell.number, f"{problem}.", line))


def with_state_of_cells(checks: list[Check], assignment: Assignment) -> list[Check]:
    """A check file holds a test cell as text, where the proof that it keeps no state does not look."""
    if not assignment.notebook:
        return checks
    conversion, risky = assignment.notebook.conversion, set()
    for test in (test for question in conversion.master.questions for test in question.tests):
        sources = [source for part in test.parts for source in (*conversion.names.set_up(part), code_of(part))]
        if not is_self_contained(ast.parse("\n".join(sources))):
            risky.add(function_name(test))
    return [replace(c, may_keep_state=True) if c.id.rpartition("::")[2] in risky else c for c in checks]


def finished(grader: Grader, sandbox: Sandbox) -> Bundle:
    """The grader's bundle, with what is known only once its checks have run."""
    bundle = _without_free_points(grader, sandbox)
    # The others are the solution's helpers, which the handout need not name.
    known = {*bundle.public.entry_points, *re.findall(r"\w+", "".join(bundle.public.stub.values()))}
    names, variables = (
        [name for name in names if name in known] for names in (bundle.public.names, bundle.public.variables)
    )
    return Bundle(bundle.root, replace(bundle.public, names=names, variables=variables), bundle.private)


def _without_free_points(grader: Grader, sandbox: Sandbox) -> Bundle:
    """A test that the stub passes once earlier questions are corrected is about those, and gets no rerun."""
    bundle = grader.bundle
    result = grader.grade(Submission.of_source(bundle.public.stub, bundle), sandbox)
    free = {entry.check.id for entry in result.checks if entry.carried and entry.score}
    public, hidden = (
        [replace(check, needs_own_work=check.id not in free) for check in checks]
        for checks in (bundle.public.checks, bundle.private.checks)
    )
    return Bundle(bundle.root, replace(bundle.public, checks=public), replace(bundle.private, checks=hidden))


def cell_trees(assignment: Assignment) -> dict[str, ast.Module]:
    """Each test cell as if it were a check's body, by the file name that it runs under."""
    trees = {}
    for test in assignment.notebook.conversion.tests if assignment.notebook else ():
        source = code_of(test)
        trees[filename_of(source)] = tree = ast.parse("def test(): pass")
        [function] = tree.body
        assert isinstance(function, ast.FunctionDef)
        function.body = ast.parse(source).body or function.body
    return trees
