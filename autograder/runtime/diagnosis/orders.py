"""What the grader asks of the lab, and what the lab answers."""

from msgspec import Struct


class Numbers(Struct, frozen=True):
    """One number or array, out of a value that a check compared."""

    shape: tuple[int, ...]
    values: bytes  # float64


class Spot(Struct, frozen=True):
    """A line of the student's, and something true about it."""

    filename: str
    line: int
    sentence: str = ""
    is_observation: bool = False  # of something amiss in the run, such as an overflow


class Open(Struct, tag=True):
    """The first order. The answer is an `Inventory`."""

    provided: list[str]  # the handout's files, which are never at fault


class Source(Struct):
    place: str  # what a traceback calls it
    lines: list[str]


class Summary(Struct):
    """Of a function or a method."""

    name: str
    filename: str
    line: int
    stub_line: int = 0  # of the handout's `raise NotImplementedError`, if that is still there
    has_answer: bool = False  # below it


class Inventory(Struct):
    sources: dict[str, Source]  # by `co_filename`
    definitions: list[Summary]
    variables: dict[str, list[Spot]] = {}  # the top-level statements that set each


class Begin(Struct, tag=True):
    """Start a trial: the requests of one case follow."""

    most_lines: int
    edit: int | None = None  # a `Candidate.number`
    watch: list[str] = []  # the definitions to follow closely


class End(Struct, tag=True):
    """The answer is a `Usage`."""


class Usage(Struct):
    steps: int  # since the lab opened
    lines: int
    finished: bool  # within its `most_lines`
    visited: set[tuple[str, int]]  # files and lines
    definitions: list[str]  # that it ran


class Examine(Struct, tag=True):
    """Take the watched trial as the failure to explain. The answer is each `Spot` that its run points to."""

    trusted: list[str]  # definitions that pass checks of their own
    passing: set[tuple[str, int]]  # the lines that passing cases run
    got: list[Numbers]
    expected: list[Numbers]
    recorded: list[Numbers]  # what the handout holds of the right answers in this case
    raised: bool
    got_none: bool
    returned_none: bool  # in the last call, which may have been meant to
    is_about_shapes: bool
    changed_argument: int | None


class Search(Struct, tag=True):
    """Go on trying edits, until one is worth a trial or either limit is reached. The answer is a `Found`."""

    worst_rank: int
    until_step: int
    came_close: bool  # the last candidate got past the failure, so others that behave like it deserve a trial too


class Candidate(Struct):
    """An edit that is worth running the real checks on. What it changes stays in the lab."""

    number: int
    rank: int  # lower for the slips that people make more often
    definition: str
    spot: Spot
    kind: str = ""  # of fault, where the edit is small enough to show one


class Found(Struct):
    steps: int
    candidate: Candidate | None = None


class Conclude(Struct, tag=True):
    """The search found no repair. The answer is the `Spot` that the evidence still points to, if any."""

    may_infer: bool  # from what the wrong value depends on


class Keep(Struct, tag=True):
    """Leave an edit in place, so that the next fault shows. The answer tells of the smallest failing case."""

    edit: int


Order = Open | Begin | End | Examine | Search | Conclude | Keep


def is_among(name: str, definitions: list[str]) -> bool:
    """`definitions` may name a whole class, and may start with the name of a file."""
    return any(f".{other}".endswith((f".{name}", f".{name.partition('.')[0]}")) for other in definitions)
