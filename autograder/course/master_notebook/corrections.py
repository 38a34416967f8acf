"""What a question's solution leaves behind, to lend to a student whose own fails."""

from autograder.course.master_notebook.convert import Conversion, id_of
from autograder.course.master_notebook.statements import Statement
from autograder.runtime.model.source import Swap


def cell_corrections(conversion: Conversion, defines: dict[str, list[str]]) -> dict[str, list[Swap]]:
    """By question. A later one may use the same names again, so each swap takes effect once, at its question's stop."""
    known = {name for names in defines.values() for name in names}
    swaps = {}
    for question in (question for question in conversion.master.questions if question.tests):
        stop = conversion.outline.stop_of(id_of(question))
        assert stop is not None
        cells = conversion.master.cells[: conversion.stops[stop][0]]
        numbers = {cell.number for cell in cells if cell.kind == "code"}
        earlier = [statement for statement in conversion.names.work if statement.cell.number in numbers]
        own = [index for index, statement in enumerate(earlier) if statement.cell.question is question]
        targets = _with_derived(set(defines[id_of(question)]), earlier[min(own, default=len(earlier)) :])
        # The student has all the others, and right or corrected ones by then.
        theirs = {name for s in earlier if not s.is_import for name in s.binds if name in known or not s.is_solution}
        statements = _needed(targets, earlier, theirs - targets)
        swap = Swap(
            [statement.source for statement in statements],
            {name: name for name in sorted(targets) if any(name in statement.binds for statement in statements)},
            shared=sorted(theirs - targets),
            stop=stop,
        )
        swaps[id_of(question)] = [swap]
    return swaps


def _with_derived(names: set[str], statements: list[Statement]) -> set[str]:
    """`names`, and the variables that given code works out from them."""
    for statement in statements:
        if not statement.is_definition and not statement.is_solution and statement.reads & names:
            names = names | statement.binds
    return names


def _needed(targets: set[str], statements: list[Statement], shared: set[str]) -> list[Statement]:
    """Those that give `targets` their values, from scratch but for `shared`."""
    needed, found = {*targets, "*"}, list[Statement]()
    while True:  # a function may use what is defined below it
        changers = [s for s in statements if (s.binds | (s.changes if not s.is_import else set())) & needed]
        if changers == found:
            return found
        found = changers
        needed.update(*(statement.reads - shared for statement in found))
