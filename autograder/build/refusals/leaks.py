"""Refuses to publish solution code or hidden checks."""

import hashlib
import re
from pathlib import Path

from autograder.course.assignment import read_text
from autograder.course.solution import MARKER, Solution, SolutionFile

_DRAWS = re.compile(r"rng|torch\.(rand|normal)")  # both are seeded for each student
_MAX_TEXT_BYTES = 2**21
_MIN_CHARACTERS = 20  # a shorter solution could appear by chance
_LEAKED_SHARE = 0.75


def refuse_leaks(solution: Solution) -> None:
    assignment = solution.assignment
    secrets = {
        _digest(path): name
        for name, path in assignment.private_files.items()
        if path.stat().st_size and (not name.startswith("checks/") or path.name.startswith("test_"))
    }
    hidden_checks = {
        name: text
        for name, path in assignment.private_files.items()
        if name.startswith("checks/")
        and path.match("test_*.py")
        and "def" in (text := "".join(read_text(path).split()))
    }
    regions = solution_regions(solution)
    # A notebook's own markup says what is public, and its cells often repeat an earlier question's answer.
    from_notebook = assignment.notebook.public_files if assignment.notebook else {}
    for name, path in assignment.published_files.items():
        if name in from_notebook:
            continue
        if assignment.course.resolve() / "solutions" in path.resolve().parents:
            raise assignment.error(path, 1, "this links into solutions/, and would reach the handout. Remove the link.")
        text = read_text(path) if path.stat().st_size < _MAX_TEXT_BYTES else ""
        squeezed = "".join(text.split())
        twin = next((own for own, check in hidden_checks.items() if check in squeezed), secrets.get(_digest(path)))
        # A hidden check may repeat a public one, if its random draws give it other inputs.
        if twin and not (twin == name and (not name.startswith("checks/") or _DRAWS.search(text))):
            advice = "Give the hidden one other inputs, or draw them from `rng`." if twin == name else "Remove it."
            message = f"this holds a copy of solutions/{assignment.name}/{twin}, and would reach the handout. {advice}"
            raise assignment.error(path, 1, message)
        if line := leaked_line(text, regions):
            advice = "Call `reference` instead." if name.startswith("checks/") else "Remove it."
            raise assignment.error(path, line, f"this is solution code, and would reach the handout. {advice}")
    for file in () if assignment.notebook else solution.files.values():
        _refuse_repeats(file, regions)


def _refuse_repeats(solution: SolutionFile, regions: list[list[str]]) -> None:
    """Given code often shares some lines with a solution, so only a whole one counts."""
    given = {
        number: "".join(line.replace("#", "").split())
        for number, line in enumerate(solution.lines, 1)
        if not any(number in region for region in solution.regions)
    }
    stub = "".join(given.values())
    for region in regions:
        if len(whole := "".join(region)) >= _MIN_CHARACTERS and whole in stub:
            line = next((number for number, text in given.items() if region[0] in text), 1)
            message = "this repeats solution code outside the markers, so it would reach the handout. Remove it."
            raise solution.assignment.error(solution.path, line, message)


def refuse_solved_stub(solution: Solution) -> None:
    """The stub is generated, so a solution saved in its place would be both published and overwritten."""
    for name, stub in solution.stubs().items():
        path = solution.assignment.public / name
        text = read_text(path) if path.is_file() else ""
        withheld = [region for region in solution_regions(solution) if not leaked_line(stub, [region])]
        if text != stub and (line := leaked_line(text, withheld)):
            message = "this is solution code, in a file that is published. Delete the file: `build` generates it."
            raise solution.assignment.error(path, line, message)


def solution_regions(solution: Solution) -> list[list[str]]:
    return [
        [text for line in file.lines[region.begin : region.end - 1] if len(text := _squeezed(line)) > 3]
        for file in solution.files.values()
        for region in file.regions
    ]


def leaked_line(text: str, regions: list[list[str]]) -> int | None:
    lines = text.split("\n")
    if marker := next(
        (number for number, line in enumerate(lines, 1) if "SOLUTION" in line and MARKER.match(line)), None
    ):
        return marker
    squeezed = "".join(text.split())
    for region in regions:
        leaked = [line for line in region if line in squeezed]
        if sum(map(len, leaked)) >= max(_MIN_CHARACTERS, _LEAKED_SHARE * sum(map(len, region))):
            return next(
                (number for number, line in enumerate(lines, 1) if max(leaked, key=len) in "".join(line.split())), 1
            )
    return None


def _squeezed(line: str) -> str:
    return "".join(line.partition("#")[0].split())


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()
