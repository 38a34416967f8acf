"""Assertions on how a definition is written."""

from collections.abc import Collection
from typing import Any

from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Failure, StudentError, Unsupported
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.imports import ImportedName
from autograder.runtime.text import printable

_VECTORISE = "Work on whole arrays at once, with broadcasting, indexing or a matrix product. A comprehension is a loop."


def assert_no_loops(definition: Any, *, allow: Collection[str] = (), hint: str | None = None) -> None:
    """Fail if a student's function or class loops, or a helper of theirs that it uses and `allow` does not name."""
    __tracebackhide__ = True
    _assert_nothing_found("find_loop", definition, [_listed(allow)], hint or _VECTORISE)


def assert_not_used(definition: Any, *names: str, allow: Collection[str] = (), hint: str | None = None) -> None:
    """Likewise, if it uses any of `names`, such as "numpy.convolve", "scipy.signal" or "sorted"."""
    __tracebackhide__ = True
    if not names or not all(isinstance(name, str) for name in names):
        raise Unsupported('assert_not_used takes names, as in assert_not_used(student.f, "numpy.convolve")')
    _assert_nothing_found("find_use", definition, [names, _listed(allow)], hint or "Write that step yourself.")


def _listed(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _assert_nothing_found(search: str, definition: Any, arguments: list[Any], hint: str) -> None:
    __tracebackhide__ = True
    _search(search, definition, arguments, hint)
    execution = current_or_blank()
    call = execution.last_call

    def search_again() -> None:
        if execution.last_call is not call:  # what the code looks up or evaluates shows only once it has run
            _search(search, definition, arguments, hint)

    execution.final_assertions.append(search_again)


def _search(search: str, definition: Any, arguments: list[Any], hint: str) -> None:
    __tracebackhide__ = True
    definition = definition._resolve() if type(definition) is ImportedName else definition
    if not isinstance(definition, Handle):
        raise Failure("Expected a function or a class, but got a plain value.", got="no definition")
    try:
        finding = definition._link.request(search, (definition, *arguments))
    except StudentError as error:
        if error.raised.frames:
            raise
        raise Unsupported(f"a forbidden name does not exist: {error}") from None
    if finding:
        what, function, place = (printable(part, 200) for part in finding)
        name = definition._label
        through = "" if function.rpartition(".")[2] == name.rpartition(".")[2] else f", through {function}"
        raise Failure(f"This question forbids {what}. {name} uses it{through} ({place}).", got=what, hint=hint)
