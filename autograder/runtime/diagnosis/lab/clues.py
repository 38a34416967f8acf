"""Reads a watched run for the line that its failure points to, without any edit."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.arrays import unpack
from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.watch import Line, Watch
from autograder.runtime.diagnosis.orders import Examine, Spot


@dataclass
class Clues:
    failure: Examine
    watch: Watch
    suspects: list[Definition]
    visited: set[Line]
    traceback: list[Line]  # of the exception, or of where the run was stopped; innermost first
    is_endless: bool
    depends_on_earlier_calls: bool

    def all(self) -> list[Spot]:
        """The strongest first."""
        kinds = (self._write, self._state, self._endless, self._broadcast, self._raise, self._not_finite, self._none)
        spots = (spot for kind in (*kinds, self._returned_none, self._only_line, self._drowned) for spot in kind())
        return [spot for spot in spots if self._suspect(spot.filename, spot.line)]

    def _suspect(self, filename: str, line: int) -> Definition | None:
        return next((suspect for suspect in self.suspects if suspect.holds(filename, line)), None)

    def _write(self) -> Iterator[Spot]:
        if self.failure.changed_argument is not None and self.watch.calls:
            call = self.watch.calls[-1]
            names = [name for name in call.arguments if name != "self"]
            for name in names[self.failure.changed_argument :][:1]:
                if name in call.written_at:
                    yield Spot(*call.written_at[name], f"This line writes into the caller's own `{name}`.", True)

    def _state(self) -> Iterator[Spot]:
        for kept, (filename, line) in self.watch.state_writes if self.depends_on_earlier_calls else ():
            if kept.default_of and kept.default_of.tree:
                sentence = f"The default value of `{kept.name}` is made only once, and line {line} changes it"
                sentence += ": each call starts where the last left off."
                yield kept.default_of.spot(kept.default_of.tree, sentence, is_observation=True)
            else:
                yield Spot(filename, line, f"This line changes `{kept.name}`, which is shared by every call.", True)

    def _endless(self) -> Iterator[Spot]:
        for filename, line in self.traceback if self.is_endless else ():
            for loop in reversed(self._nodes_around(filename, line)):
                if isinstance(loop, ast.While):
                    yield Spot(filename, loop.lineno, "This loop was still running when the check gave up.")

    def _broadcast(self) -> Iterator[Spot]:
        yield from self.watch.broadcasts.values()

    def _raise(self) -> Iterator[Spot]:
        frames = list(enumerate(self.traceback)) if self.failure.raised else []
        # A line that serves other cases well has most likely been given something wrong.
        for depth, (filename, line) in sorted(frames, key=lambda frame: frame[1] in self.failure.passing):
            shapes = self._shapes_at(filename, line)
            if depth:
                yield Spot(filename, line, f"The exception comes from what this line passes on.{shapes}")
            else:
                yield Spot(filename, line, f"The exception is raised here.{shapes}")

    def _not_finite(self) -> Iterator[Spot]:
        # An accuracy or a count may hide a NaN, but finite values that were compared as they are cannot.
        is_visible = not all(np.isfinite(array).all() for array in unpack(self.failure.got))
        if self.watch.not_finite and (is_visible or not self.failure.expected):
            yield self.watch.not_finite

    def _drowned(self) -> Iterator[Spot]:
        # A guard harms only extreme inputs, so it explains a failure only if the line is right for others.
        if (spot := self.watch.drowned) and (spot.filename, spot.line) in self.failure.passing:
            yield spot

    def _returned_none(self) -> Iterator[Spot]:
        if not self.failure.returned_none or not self.watch.calls:
            return
        for suspect in (each for each in self.suspects if each.code.co_name == self.watch.calls[-1].code.co_name):
            for node in (node for node in self.watch.nones if node in suspect.places):
                if isinstance(node, ast.Call) and isinstance(suspect.parent(node), ast.Return):
                    yield suspect.spot(node, f"{suspect.quote(node)} gives None, so that is what is returned.")

    def _none(self) -> Iterator[Spot]:
        if not self.failure.got_none:
            return
        for suspect in self.suspects:
            assert suspect.tree
            results = [
                node for node in suspect.walk() if isinstance(node, ast.Return) and node in self._executed(suspect)
            ]
            for part in (part for result in results for part in ast.walk(result)):
                if isinstance(part, ast.Name) and getattr(self.watch.samples.get(part), "kind", "") == "none":
                    for statement in reversed(self._executed(suspect)):
                        if isinstance(statement, ast.Assign) and part.id in map(ast.unparse, statement.targets):
                            yield suspect.spot(statement, f"`{part.id}` is None from here until it is returned.", True)
            for node in (node for node in self.watch.nones if node in suspect.places and _is_kept(node, suspect)):
                yield suspect.spot(node, f"{suspect.quote(node)} is None here.")
            has_ended = not results and not self.traceback
            if has_ended and self.watch.calls and self.watch.calls[-1].code.co_name == suspect.tree.name:
                for last in self._executed(suspect)[-1:]:
                    yield suspect.spot(last, f"{suspect.name} ends after this line, and returns nothing.", True)

    def _only_line(self) -> Iterator[Spot]:
        statements = [(suspect, node) for suspect in self.suspects for node in self._executed(suspect)]
        statements = [(suspect, node) for suspect, node in statements if computes(node)] or statements
        unproven = [(s, node) for s, node in statements if (s.filename, node.lineno) not in self.failure.passing]
        if len(statements) == 1:
            yield statements[0][0].spot(statements[0][1], "The result is worked out on this line alone.")
        elif len(unproven) == 1:
            yield unproven[0][0].spot(unproven[0][1], "This line runs only in the cases that fail.")

    def _executed(self, definition: Definition) -> list[ast.stmt]:
        statements = (node for node in definition.walk() if isinstance(node, ast.stmt))
        executed = (node for node in statements if (definition.filename, node.lineno) in self.visited)
        return sorted(executed, key=lambda node: node.lineno)

    def _nodes_around(self, filename: str, line: int) -> list[Any]:
        suspect = self._suspect(filename, line)
        nodes = (node for node in suspect.walk() if hasattr(node, "lineno")) if suspect else ()
        return [node for node in nodes if node.lineno <= line <= node.end_lineno]

    def _shapes_at(self, filename: str, line: int) -> str:
        names = (node for node in self._nodes_around(filename, line) if isinstance(node, (ast.Name, ast.Attribute)))
        suspect, shapes = self._suspect(filename, line), {}
        for node in sorted(names, key=lambda node: node.col_offset):
            sample = self.watch.samples.get(node)
            if suspect and sample and sample.kind == "array" and getattr(node, "attr", "") != "T":
                shapes[suspect.quote(node)] = sample.shape
        described = [f"{quote} has shape {shape}" for quote, shape in list(shapes.items())[:4]]
        return f" There, {', '.join(described)}." if described and self.failure.is_about_shapes else ""


def _is_kept(node: ast.AST, definition: Definition) -> bool:
    """Whether the value of a call or a look-up goes into a result, rather than being tested or dropped."""
    keepers = (ast.Return, ast.Assign, ast.Tuple, ast.List, ast.Dict, ast.DictComp, ast.ListComp)
    return isinstance(node, (ast.Call, ast.Attribute, ast.Subscript)) and isinstance(definition.parent(node), keepers)


def computes(statement: ast.stmt) -> bool:
    """Whether it does more than hand values on, as `return a, b` and `losses = []` do."""
    if isinstance(statement, (ast.FunctionDef, ast.Pass)):
        return False
    value = statement.value if isinstance(statement, (ast.Return, ast.Assign)) else statement
    handing_on = (ast.Name, ast.Tuple, ast.List, ast.Dict, ast.expr_context)
    return value is not None and not all(isinstance(part, handing_on) for part in ast.walk(value))
