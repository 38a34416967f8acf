"""The statements of each of the submission's files, parsed once."""

import ast
import os
from pathlib import Path

from autograder.runtime.loading.cells import Unreadable, read_cells
from autograder.runtime.loading.environment import is_inside
from autograder.runtime.loading.imports import code_files, module_name
from autograder.runtime.loading.notes import Notes
from autograder.runtime.loading.parsing import statements_of
from autograder.runtime.loading.statements import Statement
from autograder.runtime.loading.unreadable import is_unreadable
from autograder.runtime.model.layout import qualified
from autograder.runtime.model.source import Cell
from autograder.runtime.protocol.messages import Program


class Sources:
    """`folder` holds the work, somewhere below `root`."""

    def __init__(self, program: Program, root: str, folder: str, notes: Notes) -> None:
        self._program, self._root, self._folder, self._notes = program, root, folder, notes
        self._parsed: dict[str, list[Statement]] = {}  # by path
        self._remarks: dict[str, list[str]] = {}  # by path; told only if the file is run

    def add(self, path: str, cells: list[Cell]) -> None:
        remarks = self._remarks[path] = []
        self._parsed[path] = statements_of(cells, remarks)
        prefix = qualified(self._program.layout.module_in(self.name_of(path)) or "", "")
        for statement in self._parsed[path]:
            statement.node = self._with_given_code(statement.node, prefix, remarks)

    def to_run(self, path: str) -> list[Statement]:
        statements = self._read(path)
        self._notes.lines += self._remarks[path]
        return statements

    def name_of(self, path: str) -> str:
        """What reports call the file."""
        return Path(os.path.relpath(path, self._folder if is_inside(path, self._folder) else self._root)).as_posix()

    def statements_in(self, filename: str) -> list[Statement]:
        return [statement for file in self._parsed.values() for statement in file if statement.filename == filename]

    def reachable(self) -> list[list[Statement]]:
        """The graded files, those read so far, and any that they name, directly or not."""
        named = set() if self._program.cells else set(map(module_name, self._program.layout.files.values()))
        unread = code_files(self._root)
        seen: set[str] = set()
        while True:
            for path in self._parsed.keys() - seen:
                seen.add(path)
                named.update(*map(_words, self._parsed[path]))
            if not (new := [path for path in unread if path not in self._parsed and module_name(path) in named]):
                return list(self._parsed.values())
            for path in new:
                self._read(path)

    def _read(self, path: str) -> list[Statement]:
        if path not in self._parsed:
            try:
                self.add(path, read_cells(self.name_of(path), Path(path).read_bytes()))
            except Unreadable as problem:
                self._parsed[path], self._remarks[path] = [], [str(problem)]
        return self._parsed[path]

    def _with_given_code(self, node: ast.stmt, prefix: str, remarks: list[str]) -> ast.stmt:
        """A slip of the keyboard in code that the handout gave belongs to no question, so the handout's is used."""
        if isinstance(node, ast.ClassDef):
            node.body = [self._with_given_code(part, f"{prefix}{node.name}.", remarks) for part in node.body]
        elif isinstance(node, ast.FunctionDef) and is_unreadable(node) and prefix + node.name in self._program.given:
            remarks.append(f"The handout's {prefix}{node.name} was used, because yours cannot be read.")
            [given] = ast.parse(self._program.given[prefix + node.name]).body
            return ast.increment_lineno(given, node.lineno - 1)
        return node


def _words(statement: Statement) -> set[str]:
    """What could name a file: in an import, or in a string such as that of `%run`."""
    texts = [*statement.mentions, *(text for text in statement.code.co_consts if isinstance(text, str))]
    return {word for text in texts for word in text[:200].replace("/", " ").replace(".", " ").split()}
