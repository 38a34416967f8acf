"""What `grade-class` stores about an assignment, a submission and a student."""

from msgspec import Struct

from autograder.classroom.work.answers import Answer
from autograder.classroom.work.files import File
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.result import Adjustment, total


class QuestionOutline(Struct, frozen=True):
    title: str
    checked: float  # the points of its checks
    hand_marked: float = 0

    @property
    def points(self) -> float:
        return total([self.checked, self.hand_marked])


class Outline(Struct, frozen=True):
    """All that publishing needs of the course and of the export as a whole."""

    name: str
    title: str
    platform: str
    questions: dict[str, QuestionOutline]
    checks: list[Check]
    late_percent_per_day: float = 0
    has_roster: bool = False
    import_files: list[str] = []

    @classmethod
    def of(cls, bundle: Bundle, platform: str) -> "Outline":
        questions = {}
        for name, question in bundle.config.questions.items():
            checked = total(check.points for check in bundle.checks if check.question == name)
            questions[name] = QuestionOutline(question.title or name, checked, question.hand_marked)
        return cls(
            bundle.public.name,
            bundle.config.title,
            platform,
            questions,
            bundle.checks,
            bundle.config.rules.late_percent_per_day,
        )

    @property
    def maximum(self) -> float:
        return total(question.points for question in self.questions.values())

    @property
    def hand_marked(self) -> dict[str, QuestionOutline]:
        return {name: question for name, question in self.questions.items() if question.hand_marked}


class Work(Struct, frozen=True):
    """What is needed to show one submission."""

    files: list[File] = []
    answers: dict[str, Answer] = {}  # by hand-marked question
    old_feedback: str = ""  # HTML. A folder of 0.2.0 has the checks' messages in no other form


class Student(Struct, frozen=True, kw_only=True):
    """One row of grades.csv, before any marks."""

    stem: str  # of their files' names
    name: str
    id: str = ""
    email: str = ""
    submission: str  # its key, which a team shares. If the store has no result for it, they are not graded
    late: list[Adjustment] = []  # in full, though it may be more than they earned
    override_points: float = 0
    override_comment: str = ""
    concerns: list[str] = []  # from the export and the run. Those that follow from the result are not repeated here
    platform_score: float | None = None  # Gradescope's, if the checks now give another
    comparable_score: float | None = None  # that other: before overrides and marks
    accounts: dict[str, str] = {}  # what each platform knows them by
    is_on_roster: bool = False
    is_absent: bool = False  # they handed in nothing, so there is nothing to mark either
    days_late: int = 0
    previous_total: float | None = None  # as the run before published it
    previous_parts: dict[str, float] = {}  # what the checks, the late penalty and overrides.csv gave then
    is_from_0_2: bool = False  # not regraded since, so there are no files, and `concerns` are all that there are
    number: int = 0  # given by the store, and theirs in every regrade. Their marks go by it
