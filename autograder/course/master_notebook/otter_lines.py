"""Otter's markup within a cell: solutions, prompts and ignored lines."""

import re

from autograder.course.master_notebook.model import Cell, Refused

_SOLUTION_LINE = re.compile(r"# ?SOLUTION")
_BEGIN = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?")
_TARGET = r"[\w.]+(?:\[[^=]*\])*"
_ASSIGNMENT = re.compile(rf"\s*{_TARGET}(?:\s*,\s*{_TARGET})*,?\s*=(?!=)")
_MISSPELT = re.compile(r"#+\s*(begin|end)[\s_-]*(solution|prompt)\b|#\s*solution( no prompt)?\s*$", re.I)


def without_ignored_lines(cell: Cell) -> set[int]:
    """Empty the lines that Otter leaves out of every version, and return their numbers."""
    ignored, begin = set(), None
    for number, line in enumerate(cell.lines, 1):
        if re.search(r"# BEGIN PLUGIN( EXPORT)?\s*$", line):
            raise Refused(cell.number, "Otter's plugins are not supported. Remove this block.", number)
        if begin or line.rstrip().endswith("# IGNORE"):
            ignored.add(number)
        if line.rstrip().endswith("# END IGNORE"):
            if not begin:
                raise Refused(cell.number, "this END IGNORE has no BEGIN IGNORE before it.", number)
            begin = None
        elif re.match(r"\s*#\s*BEGIN\s*IGNORE", line, re.I):
            begin = number
            ignored.add(number)
    if begin:
        raise Refused(cell.number, "this BEGIN IGNORE is never closed. Add # END IGNORE.", begin)
    cell.handed_out = "\n".join(line for number, line in enumerate(cell.lines, 1) if number not in ignored)
    blank(cell, ignored)
    return ignored


def blank(cell: Cell, numbers: set[int]) -> None:
    cell.source = "\n".join("" if number in numbers else line for number, line in enumerate(cell.lines, 1))


def first_marker(cell: Cell) -> int | None:
    """The first line that marks a solution."""
    marked = (n for n, line in enumerate(cell.lines, 1) if _BEGIN.match(line) or _SOLUTION_LINE.search(line))
    return next(marked, None)


def strip_solutions(cell: Cell, ignored: set[int]) -> None:
    """Put `...` or the prompts in place of the solutions in what students get, and take prompts out of the source."""
    kept: list[str] = []
    prompts: set[int] = set()
    solution = prompt = None  # the line that opened one
    for number, line in enumerate(cell.lines, 1):
        text, indent = line.rstrip(), line[: len(line) - len(line.lstrip())]
        if solution:
            cell.solution_lines.add(number)
        if prompt or text.endswith("# BEGIN PROMPT"):
            prompts.add(number)
        if text.endswith("# BEGIN PROMPT"):
            prompt = number
        elif text.endswith("# END PROMPT"):
            prompt = None
        elif text.endswith("# END SOLUTION"):
            if not solution:
                raise Refused(cell.number, "this END SOLUTION has no BEGIN SOLUTION before it.", number)
            solution = None
        elif begin := _BEGIN.match(line):
            if solution:
                raise Refused(cell.number, "this BEGIN SOLUTION is inside another. Close the first.", number)
            solution = number
            cell.solution_lines.add(number)
            kept += [] if begin[2] else [f"{indent}..."]
        elif solution or number in ignored or text.endswith("# SEED"):
            continue
        elif text.endswith("# SOLUTION NO PROMPT"):
            cell.solution_lines.add(number)
        elif _SOLUTION_LINE.search(line):
            cell.solution_lines.add(number)
            if _ends_a_statement(line) and number - 1 not in cell.solution_lines:
                message = "# SOLUTION hides only this line, not the statement that it ends. Use a BEGIN SOLUTION block."
                raise Refused(cell.number, message, number)
            assignment = _ASSIGNMENT.match(line)
            kept.append(f"{assignment[0]} ..." if assignment else f"{indent}...")
        elif _is_misspelt(line):
            message = (
                "this marker is misspelt, so the solution would reach students. Write it in capitals, after one #."
            )
            raise Refused(cell.number, message, number)
        else:
            kept.append(line)
    for name, opened in (("SOLUTION", solution), ("PROMPT", prompt)):
        if opened:
            raise Refused(cell.number, f"this BEGIN {name} is never closed. Add # END {name}.", opened)
    cell.handed_out = "\n".join(kept)
    blank(cell, prompts)


def _ends_a_statement(line: str) -> bool:
    """Whether it closes a bracket that an earlier line opened."""
    code = re.sub(r"\"[^\"]*\"|'[^']*'", "", line).partition("#")[0]
    return sum(map(code.count, ")]}")) > sum(map(code.count, "([{"))


def _is_misspelt(line: str) -> bool:
    """A comment that says no more than "Solution", on a line of its own, is only a heading."""
    found = _MISSPELT.search(line)
    return bool(found and (found[1] or line[: found.start()].strip()))
