"""One small edit of a definition, and what is known about the code that it is made in."""

import ast
import builtins
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.runtime.diagnosis.lab.definitions import Changes, Definition
from autograder.runtime.diagnosis.lab.samples import Sample
from autograder.runtime.diagnosis.lab.watch import Line, Watch

# Ranks. Where several lines admit a repair, the one that needs the likeliest edit is the cause.
SLIP = 0  # one token is wrong
OMISSION = 1  # something fixed is missing, such as a transpose
TERM = 2  # a term or a factor is missing
REWRITE = 3  # an expression is another altogether

NUMPY, TORCH = "__autograder_numpy__", "__autograder_torch__"  # globals for edits, whatever the student imported
LIBRARIES = {"numpy": NUMPY, "torch": TORCH}


@dataclass(frozen=True)
class Edit:
    rank: int
    definition: Definition
    node: Any  # that it blames
    changes: Changes
    adds_statement: bool = False  # beside `node`, which is right as it stands


@dataclass
class Context:
    definition: Definition
    watch: Watch
    visited: set[Line]
    neighbours: list[Definition]  # all of the student's
    is_misshapen: bool  # the failure is about a shape, which no other numbers would mend

    def sample(self, node: ast.AST) -> Sample | None:
        """None for what the run never reached."""
        return self.watch.samples.get(node)

    def has_run(self, node: Any) -> bool:
        statement = self.definition.statement_of(node)
        lines = range(statement.lineno, (statement.end_lineno or statement.lineno) + 1)
        return any((self.definition.filename, line) in self.visited for line in lines)

    def scope(self, node: Any) -> dict[str, Sample]:
        """The variables and attributes that could be used at `node`. An inner function sees those around it too."""
        found: dict[str, Sample] = {}
        while node is not self.definition.tree:
            if isinstance(node, ast.stmt):
                found = self.watch.scopes.get((self.definition.filename, node.lineno), {}) | found
            node = self.definition.parent(node)
        return found or self.whole_scope

    @cached_property
    def whole_scope(self) -> dict[str, Sample]:
        scopes = (scope for line, scope in self.watch.scopes.items() if self.definition.holds(*line))
        return {name: sample for scope in scopes for name, sample in scope.items()}

    @cached_property
    def unset_names(self) -> list[str]:
        """Variables, and attributes of `self`, that are read but never had a value."""
        known = {*self.whole_scope, *self.definition.function.__globals__, *vars(builtins)}
        nodes = (node for node in self.definition.walk() if self.definition.places[node][1] != "func")
        names = (ast.unparse(node) for node in nodes if isinstance(node, (ast.Name, ast.Attribute)))
        return [name for name in names if name.removeprefix("self.").isidentifier() and name not in known]

    @cached_property
    def texts(self) -> list[str]:
        constants = (node.value for node in self.definition.walk() if isinstance(node, ast.Constant))
        return list(dict.fromkeys(value for value in constants if isinstance(value, str) and len(value) < 20))

    def functions(self, arguments: int) -> list[str]:
        """The student's functions that can be called from here with that many arguments."""
        return [
            other.name
            for other in self.neighbours
            if other is not self.definition
            and self.definition.function.__globals__.get(other.name) is other.function
            and 0 <= other.code.co_argcount - arguments <= len(other.function.__defaults__ or ())
        ]


def source(node: ast.AST) -> str:
    """Source that means the same wherever it is put."""
    text = ast.unparse(node)
    return text if isinstance(node, (ast.Name, ast.Attribute, ast.Call, ast.Subscript)) else f"({text})"


def altered(node: Any, **fields: Any) -> str:
    """The source of `node` with other values in these fields."""
    return ast.unparse(ast.fix_missing_locations(type(node)(**{**dict(ast.iter_fields(node)), **fields})))


def verbatim(text: str) -> ast.expr:
    """A node that unparses as `text`."""
    return ast.Name(text, ast.Load())
