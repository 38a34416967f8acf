"""The files of a submission that are kept, so that its work can be shown without the export."""

import hashlib
from collections.abc import Iterable

from msgspec import Struct

from autograder.runtime.model.bundle import Bundle
from autograder.runtime.submission.archive import Archive, Member
from autograder.runtime.submission.files import FileReader
from autograder.runtime.submission.read import unpack

PICTURES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
TEXTS = (".py", ".ipynb", ".md", ".txt", ".tex")
DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".heic")
_HANDOUT_FILES = ("check.py", "conftest.py", "requirements.txt", "GUIDE.md", "SYLLABUS.md")


class File(Struct, frozen=True):
    name: str
    size: int
    digest: str = ""  # of its content, if that is kept. Data and checkpoints are only listed

    @property
    def suffix(self) -> str:
        return "." + self.name.rpartition(".")[2].lower()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def read_files(export: Archive, members: Iterable[Member], bundle: Bundle) -> dict[str, bytes]:
    return own_files(unpack(export, members, bundle), bundle)


def own_files(reader: FileReader, bundle: Bundle) -> dict[str, bytes]:
    """The student's own files by name, without unchanged copies of the handout's."""
    given = set(bundle.provided_files.values())
    return {
        name: data
        for name, data in reader.files.items()
        if data not in given and name.rpartition("/")[2] not in _HANDOUT_FILES
    }


def listed(files: dict[str, bytes], graded: list[str]) -> list[File]:
    """The graded ones come first."""

    def entry(name: str) -> File:
        is_kept = name in graded or len(files) == 1 or name.lower().endswith((*PICTURES, *TEXTS, *DOCUMENTS))
        return File(name, len(files[name]), digest_of(files[name]) if is_kept else "")

    return [entry(name) for name in dict.fromkeys([*graded, *files]) if name in files]
