"""A submission, ready to be loaded."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Cell, Swap


@dataclass(frozen=True)
class Submission:
    cells: list[Cell] = field(default_factory=list)  # the code of the main file or, of several, of each
    files: dict[str, bytes] = field(default_factory=dict)  # what is put in the worker's folder
    folder: str = "."  # where the work is among them
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # why there is nothing to grade
    swaps: list[Swap] = field(default_factory=list)
    graded_files: list[str] = field(default_factory=list)  # by the names that they were handed in under
    concerns: list[str] = field(default_factory=list)  # for staff
    absent: list[str] = field(default_factory=list)  # files with graded work, in whose place is the stub
    landmarks: dict[int, int] = field(default_factory=dict)  # see `landmarks.Recognised`
    rivals: list["Submission"] = field(default_factory=list)  # other readings, to be tried on the public checks

    @classmethod
    def of_source(cls, source: str | Mapping[str, str], bundle: Bundle) -> "Submission":
        """From the text of the one file, or of each file by its name in the handout."""
        texts = {bundle.public.layout.files[""]: source} if isinstance(source, str) else source
        cells = [Cell(file, text) for file, text in texts.items() if bundle.public.layout.module_in(file) is not None]
        return cls(cells, {file: text.encode() for file, text in texts.items()}, graded_files=list(texts))

    def as_graded(self, graded_files: list[str]) -> "Submission":
        """The reading that gave a result with these `graded_files`."""
        return next((rival for rival in self.rivals if rival.graded_files == graded_files), self)
