"""A master notebook, whichever tool's markup it is written in."""

from dataclasses import dataclass, field
from typing import Any


class Refused(Exception):
    """Markup that is wrong, or that we do not support. Cells and lines count from 1."""

    def __init__(self, cell: int | None, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.cell, self.line, self.message = cell, line, message

    def place(self, file: str) -> str:
        return file + (f", cell {self.cell}" if self.cell else "") + (f", line {self.line}" if self.line else "")


@dataclass
class Cell:
    number: int
    kind: str  # "code", "markdown" or "raw"
    source: str  # with the solutions. Lines that do not count are left empty, so that the others keep their numbers
    handed_out: str | None  # what students get, if they get the cell at all
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    is_answer: bool = False  # students write in it
    solution_lines: set[int] = field(default_factory=set)
    is_test: bool = False
    is_locked: bool = False  # a student's changes to it are undone
    question: "Question | None" = None

    @property
    def lines(self) -> list[str]:
        return self.source.split("\n")

    @property
    def grade_id(self) -> str:
        return str(self.metadata.get("nbgrader", {}).get("grade_id", ""))


@dataclass
class Test:
    cell: Cell
    source: str  # what runs: all of the cell, or its visible part
    points: float
    visibility: str
    title: str = ""
    expected_output: str | None = None  # None where output does not matter
    calls_function: bool = False  # the source defines a function, which gets the student's names as its arguments
    value_is_score: bool = False
    failure_message: str = ""
    along_with: list["Test"] = field(default_factory=list)  # the points need these to pass too

    @property
    def parts(self) -> list["Test"]:
        return [*self.along_with, self]


@dataclass(eq=False)
class Question:
    name: str  # as the notebook has it
    cell: int  # where it starts
    title: str = ""
    tests: list[Test] = field(default_factory=list)
    hand_marked: float = 0
    answer_cells: list[str] = field(default_factory=list)  # how the other tool's handout shows where the answer is
    has_check_cell: bool = True


@dataclass
class Seed:
    """Otter's seed, which grading sets before every cell."""

    value: int
    variable: str = ""  # without one, the global generators are seeded


@dataclass
class Master:
    tool: str
    cells: list[Cell]
    questions: list[Question]
    tests_share_names: bool  # whether what a test cell assigns is there for later cells
    files: list[str] = field(default_factory=list)  # that its configuration lists, for students
    config_cell: int | None = None
    private_files: list[str] = field(default_factory=list)
    requirements: str | list[str] = field(default_factory=list)  # a file's name, or its lines
    seed: Seed | None = None
    wants_check_all: bool = False  # a last cell that runs every public check
    notes: list[str] = field(default_factory=list)  # what has no effect here, or was assumed
