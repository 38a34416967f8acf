"""An assignment's master notebook, with the files that are made from it on disk for as long as a command runs."""

import os
import re
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from autograder.course.master_notebook.convert import Conversion, cell_comments
from autograder.course.master_notebook.model import Refused
from autograder.course.master_notebook.read import read_master
from autograder.runtime import storage
from autograder.runtime.model.config import Config, Question

PRIVATE_FILES = "data"  # the folder beside the notebook that holds what only hidden tests may read


class NotebookSource:
    """Raises `Refused`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_private_files = (path.parent / PRIVATE_FILES).is_dir()
        self.conversion = Conversion(read_master(path, path.parent / PRIVATE_FILES), self.has_private_files)
        self._folder = Path(tempfile.mkdtemp(prefix="nn-autograder-"))
        weakref.finalize(self, _remove, self._folder, os.getpid())
        self._reference_name = f"{path.stem}.py"
        self.public_files = self._written("public", self.conversion.check_files(is_public=True))
        hidden = self.conversion.check_files(is_public=False)
        self.private_files = self._written("private", hidden | {self._reference_name: self.conversion.reference})

    def completed(self, config: Config) -> Config:
        """The notebook's questions, with whatever assignment.toml says of them, and then any of its own."""
        questions = dict(self.conversion.questions)
        for name, own in config.questions.items():
            settings = {field: getattr(own, field) for field in own.__struct_fields__}
            changed = {field: value for field, value in settings.items() if value != getattr(Question(), field)}
            questions[name] = replace(questions.get(name, own), **changed)
        return replace(config, questions=questions)

    def refusal_at(self, path: Path, line: int | None, message: str) -> Refused | None:
        """An error in one of the files that were made, put at the cell that the line came from."""
        if path not in self._made:
            return None
        mention = re.compile(rf"{re.escape(self._reference_name)}, line (\d+)")
        message = mention.sub(lambda found: self.place_of(int(found[1])), message)
        return self._at(path, line or 0, message)

    def place_of(self, line: int) -> str:
        """The cell that a line of the reference came from."""
        return self._at(self.private_files[self._reference_name], line, "").place(self.path.name)

    def _at(self, path: Path, line: int, message: str) -> Refused:
        above = [found for found in cell_comments(path.read_text(encoding="utf-8")) if found[0] <= line]
        if not above:
            return Refused(None, message)
        start, cell = above[-1]
        return Refused(cell, message, line - start if path.name == self._reference_name else None)

    @cached_property
    def _made(self) -> set[Path]:
        return {*self.public_files.values(), *self.private_files.values()}

    def _written(self, side: str, texts: dict[str, str]) -> dict[str, Path]:
        paths = {name: self._folder / side / name for name in texts}
        for name, text in texts.items():
            storage.write(paths[name], text)
        return paths


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(folder, ignore_errors=True)
