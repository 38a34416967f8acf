"""The first step of `grade-class`: reads the export, the roster, overrides.csv and earlier terms. It may refuse."""

from dataclasses import dataclass
from pathlib import Path

from autograder.classroom import gradebooks
from autograder.classroom.exports.hand_in import CANVAS, HandIn, Person
from autograder.classroom.exports.read import read_export
from autograder.classroom.overrides import Override, read_overrides
from autograder.classroom.roster.match import apply_roster
from autograder.classroom.roster.read import read_roster
from autograder.course.assignment import Assignment
from autograder.runtime import storage
from autograder.runtime.errors import UsageError
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.submission.archive import DAMAGE, ODDLY_COMPRESSED, Archive, Member

_REMEMBERED_ROSTER = ".autograder/roster.csv"


@dataclass(frozen=True)
class Sources:
    export: Path
    roster: Path | None = None
    earlier: tuple[Path, ...] = ()
    is_plain: bool = False  # whatever the export's names look like


@dataclass(frozen=True)
class Class:
    """What was read."""

    export: Archive
    platform: str
    hand_ins: list[HandIn]
    overrides: dict[Person, Override]
    roster: Path | None
    earlier: list[tuple[Archive, list[HandIn]]]

    @property
    def import_files(self) -> list[str]:
        accounts = [hand_in.identity(person).accounts for hand_in in self.hand_ins for person in hand_in.people]
        has_comments = any(override.comment for override in self.overrides.values())
        return gradebooks.import_names(accounts, self.platform, has_comments)

    def remember_roster(self, out: Path) -> None:
        if self.roster:
            storage.write(out / _REMEMBERED_ROSTER, self.roster.read_bytes())


def read_class(assignment: Assignment, bundle: Bundle, sources: Sources, out: Path) -> Class:
    config, source = bundle.config, sources.export
    for name in config.questions.keys() & {*gradebooks.BEFORE_QUESTIONS, *gradebooks.AFTER_QUESTIONS}:
        raise assignment.config_error(name, f"grades.csv has a column {name} of its own. Rename the question.")
    if source.resolve() == out.resolve():
        raise UsageError(f"{out} is the export itself. Choose another --out.")
    if source.resolve() in map(Path.resolve, sources.earlier):
        raise UsageError(f"{source} is this term's export. Give only past terms as --earlier.")
    sheets = [path for path in (out / "overrides.csv", source / "overrides.csv") if path.is_file()]
    if len(sheets) > 1:
        raise UsageError(f"Both {sheets[0]} and {sheets[1]} exist. Merge them into the first.")
    remembered = out / _REMEMBERED_ROSTER
    roster = sources.roster or (remembered if remembered.is_file() else None)
    students = read_roster(roster) if roster else []

    work_names = {
        assignment.name,
        *(Path(file).parts[0].removesuffix(".py") for file in bundle.public.layout.files.values()),
    }
    canvas_ids = {student.accounts[CANVAS] for student in students if CANVAS in student.accounts}
    export, members = _listed(source, without=[out, *sheets, *sources.earlier, *filter(None, [roster])])
    platform, hand_ins = read_export(export, members, work_names, config.rules.due, canvas_ids, sources.is_plain)
    if students:
        hand_ins = apply_roster(students, platform, hand_ins)
    overrides = read_overrides(sheets[0], hand_ins) if sheets else {}

    earlier = []
    for path in sources.earlier:
        archive, members = _listed(path, without=[out, source, path / "overrides.csv"])
        earlier.append((archive, read_export(archive, members, work_names, is_plain=sources.is_plain)[1]))
    return Class(export, platform, hand_ins, overrides, roster, earlier)


def _listed(source: Path, without: list[Path]) -> tuple[Archive, list[Member]]:
    export = Archive(source)
    try:
        members = list(export.members(without))
    except DAMAGE as error:
        raise UsageError(f"{source} is not a folder or an intact zip ({error}). Download it again.") from None
    if any(member.flaw == ODDLY_COMPRESSED for member in members):  # no student's doing
        raise UsageError(f"{source} is compressed in an unusual way. Unzip it, and give the folder.")
    return export, members
