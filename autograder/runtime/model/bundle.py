"""A built assignment: everything that grading needs, with the rubric fixed.

checks/  data/  and the files given to students      as in the handout
checks/public.bin                                    `Public`; in a handout, .autograder/public.bin
hidden/checks/  hidden/data/  hidden/private.bin     `Private`; absent from a handout
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.runtime.model.config import Config
from autograder.runtime.model.fingerprint import Fingerprint
from autograder.runtime.model.layout import Layout
from autograder.runtime.model.outline import Outline
from autograder.runtime.model.source import Swap

PUBLIC_FILE, PRIVATE_FILE = "checks/public.bin", "hidden/private.bin"
HANDOUT_HOME = ".autograder"  # hides, in a handout, this package and all else that is not for the student to read
HANDOUT_PUBLIC_FILE = f"{HANDOUT_HOME}/public.bin"
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")  # in the order that students get to see them


class Copied(Struct, frozen=True):
    """Plain data that a check may change, of which each of its cases gets a copy."""

    variables: list[tuple[str, str]]  # each one's file in the bundle, and its name
    parameters: list[str]


class Check(Struct, frozen=True):
    id: str  # the file's path in the bundle, "::", the function's name
    question: str
    title: str
    points: float
    visibility: str
    labels: list[str]  # one for each parametrized case
    number: str | None = None
    tags: list[str] = []
    hide_errors: str | None = None
    leaderboard: tuple[str, str] | None = None  # the column's name and order
    uses: list[str] = []  # the names that it looks up, on the module or on objects
    uses_operators: bool = False  # on student objects
    largest_reply: int = 0  # of the reference, in bytes
    bonus: float = 0  # points that count towards the score but not the maximum; `points` is then 0
    builds_on: list[str] = []  # the earlier questions whose code it reaches in the reference
    stated_answers: list[str] = []  # those of `uses` that are choices, which the reference just writes down
    reference_values: list[float] = []  # on the leaderboard, over several seeds
    may_keep_state: bool = True  # unless a build has shown that a run of it leaves nothing behind
    copied: Copied | None = None  # what that showing depends on
    needs_own_work: bool = True  # or else correcting earlier questions would hand out its points

    @property
    def worth(self) -> float:
        """What passing it adds to the score."""
        return self.points + self.bonus

    @property
    def cases(self) -> list[str]:
        return [f"{self.id}#{number}" for number in range(len(self.labels))]

    @property
    def is_public(self) -> bool:
        return self.id.startswith("checks/")


class Mistake(Struct, frozen=True):
    id: str
    question: str
    definition: str  # that it replaces, by its path from `student`
    hint: str
    failures: dict[str, Fingerprint]  # case -> how it fails


class Public(Struct, frozen=True):
    name: str
    config: Config
    layout: Layout
    stub: dict[str, str]  # by file
    names: list[str]  # that the reference defines, by their path from `student`
    variables: list[str]  # those that are neither functions nor classes
    exceptions: dict[str, list[str]]  # its exception classes -> their bases
    libraries: list[str]  # what student code may import
    packages: list[str]  # those, and what they import
    provided: list[str]  # files that are placed beside the student's
    boilerplate: list[str]  # the lines of the stub and the notebook
    given: dict[str, str]  # the source of the stub's finished functions and methods
    preloads: list[str] = []  # modules that are imported once, before any submission
    entry_points: list[str] = []
    checks: list[Check] = []
    hidden_points: dict[str, float] = {}  # by question
    recordings: dict[str, list[tuple[bytes, bytes]]] = {}  # by case
    mistakes: list[Mistake] = []
    outline: Outline | None = None  # of the master notebook, if the assignment has one


class Private(Struct, frozen=True):
    reference: dict[str, str]  # by file
    requirements: list[str]  # to install, beyond our own
    corrections: dict[str, list[Swap]]  # question -> the reference's definitions
    checks: list[Check] = []
    before_each_cell: str = ""  # sets Otter's seed


@dataclass(frozen=True)
class Bundle:
    root: Path
    public: Public
    _private: Private | None

    @classmethod
    def open(cls, root: Path) -> "Bundle":
        hidden = root / PRIVATE_FILE
        private = msgspec.msgpack.decode(hidden.read_bytes(), type=Private) if hidden.exists() else None
        public = root / (HANDOUT_PUBLIC_FILE if (root / HANDOUT_PUBLIC_FILE).exists() else PUBLIC_FILE)
        return cls(root, msgspec.msgpack.decode(public.read_bytes(), type=Public), private)

    @property
    def is_handout(self) -> bool:
        return self._private is None

    @property
    def private(self) -> Private:
        assert self._private, "a handout has no private part"
        return self._private

    @property
    def config(self) -> Config:
        return self.public.config

    @cached_property
    def checks(self) -> list[Check]:
        """By question, and in each the public ones first."""
        order = list(self.config.questions)
        checks = [*self.public.checks, *(() if self.is_handout else self.private.checks)]
        return sorted(checks, key=lambda check: order.index(check.question))

    def stop_of(self, check: Check) -> int | None:
        outline = self.public.outline
        return outline.stop_of(check.question, check.id.rpartition("::")[2]) if outline else None

    @cached_property
    def provided_files(self) -> dict[str, bytes]:
        return {name: (self.root / name).read_bytes() for name in self.public.provided if (self.root / name).is_file()}

    @cached_property
    def data_folders(self) -> list[Path]:
        """The hidden one, then the public one."""
        return [self.root / "hidden/data", self.root / "data"]

    @property
    def graded_names(self) -> list[str]:
        """What checks use. Until a build has run them, that may be anything."""
        return self.public.entry_points or self.public.names

    @property
    def check_folders(self) -> list[Path]:
        return [folder for name in ("checks", "hidden/checks") if (folder := self.root / name).is_dir()]
