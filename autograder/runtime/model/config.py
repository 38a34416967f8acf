"""The contents of assignment.toml."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

PYTHONS = ("3.10", "3.11", "3.12", "3.13", "3.14")  # that we support

Positive = Annotated[float, Meta(gt=0, le=1e6)]


class Question(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    defines: list[str] = []
    hand_marked: Annotated[float, Meta(ge=0, le=1e6)] = 0  # points that a person gives, beside those of any checks
    # Where another tool's notebook has the answer: nbgrader's grade_id, or text from the prompt of an Otter question.
    answer_cells: list[str] = []
    given_lines: list[str] = []  # what a master notebook's handout has around a hand-marked answer, and is no answer


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    check_seconds: Positive = 10
    submission_seconds: Positive = 300
    memory_mb: Annotated[int, Meta(ge=64)] = 400
    submission_mb: Positive = 100


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    due: datetime | None = None  # where the platform gives no date
    late_percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    attempts_per_day: Annotated[int, Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if self.due and not self.due.tzinfo:
            raise ValueError(f"due has no time zone. Add its offset from UTC, as in {self.due.isoformat()}-08:00")


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    declared_modules: str | list[str] = field(name="module")
    questions: dict[str, Question] = {}
    libraries: list[str] = []  # import names and pip requirements
    python: str | None = None  # that grades on Gradescope; by default the newest that we support
    limits: Limits = Limits()
    rules: Rules = Rules()

    @property
    def modules(self) -> list[str]:
        """The names that the students' files or packages are imported by."""
        return [self.declared_modules] if isinstance(self.declared_modules, str) else self.declared_modules

    @property
    def module(self) -> str:
        """The first of them, which is usually the only one."""
        return self.modules[0]

    @property
    def hand_marked(self) -> dict[str, Question]:
        return {name: question for name, question in self.questions.items() if question.hand_marked}
