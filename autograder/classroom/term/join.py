"""Finds the same student in several assignments' folders, which may come from different platforms."""

from collections import Counter
from dataclasses import dataclass, field

from autograder.classroom.exports.hand_in import MOODLE
from autograder.classroom.names import Directory, plain
from autograder.classroom.record import Record
from autograder.classroom.store.model import Student


@dataclass(frozen=True)
class Entry:
    """A row of one folder's grades.csv."""

    student: Student
    record: Record

    @property
    def labels(self) -> dict[str, str]:
        """What is theirs alone all term. Moodle numbers the participants of each assignment anew."""
        labels = {"email": self.student.email, **self.student.accounts}
        return {kind: plain(label) for kind, label in labels.items() if label and kind != MOODLE}


@dataclass(eq=False)
class Enrolled:
    entries: dict[str, Entry] = field(default_factory=dict)  # by assignment
    doubt: str = ""

    @property
    def labels(self) -> dict[str, str]:
        return {kind: label for entry in self.entries.values() for kind, label in entry.labels.items()}


def join(folders: dict[str, list[Entry]]) -> list[Enrolled]:
    """By an id or an email. Failing that by name, but only if no namesake and no id says otherwise."""
    everyone: list[Enrolled] = []
    by_label: dict[tuple[str, str], Enrolled] = {}
    by_name: Directory[Enrolled] = Directory()
    # Folders with ids come first, so that a bare name is looked up among everybody whom it could mean.
    for assignment, entries in sorted(folders.items(), key=lambda item: not any(entry.labels for entry in item[1])):
        known = [next((by_label[item] for item in entry.labels.items() if item in by_label), None) for entry in entries]
        taken = set(known)
        candidates = [[found] if found else _namesakes(entry, by_name, taken) for entry, found in zip(entries, known)]
        rivals = Counter(candidate for found in candidates for candidate in found)
        for entry, found in zip(entries, candidates):
            if len(found) == 1 and rivals[found[0]] == 1:
                enrolled = found[0]
            else:
                everyone.append(enrolled := Enrolled())
                for person in (*found, enrolled) if found else ():
                    person.doubt = f"Cannot tell which {entry.student.name} is which. Grade them with a --roster."
            enrolled.entries[assignment] = entry
            by_label |= dict.fromkeys(entry.labels.items(), enrolled)
            by_name.add(enrolled, [entry.student.name, entry.student.email, *entry.labels.values()])
    return everyone


def _namesakes(entry: Entry, by_name: Directory[Enrolled], taken: set[Enrolled | None]) -> list[Enrolled]:
    labels = entry.labels
    found = by_name.find(entry.student.name) - taken
    return [other for other in found if all(labels.get(kind, label) == label for kind, label in other.labels.items())]
