"""What grading knows of a master notebook: its cells, and the stops between them at which tests run."""

import re
import zlib

from msgspec import Struct

Place = tuple[int, int]  # the index of a cell among those that run, and a line of it

STOP_COMMENT = "# %% tests"  # with a number after it, marks a stop where a notebook is written as one file
ANSWER_TAG = "otter_answer_cell"
_COMMENTS_AND_POINTS = re.compile(r"<!--.*?-->|_Points:_.*")


class Landmark(Struct, frozen=True):
    """A cell of the students' notebook, and the ways to know it again."""

    stop: int  # the first one after it
    id: str
    grade_id: str
    digest: int | None  # of its text, unless another cell has the same
    is_answer: bool = False
    is_test: bool = False
    locked_source: str | None = None  # what runs, whatever the student has made of it
    names: list[str] = []  # that students are to define in it


class Stop(Struct, frozen=True):
    question: str
    checked_as: list[str]  # the names by which a call to `check` here may know the question
    tests: list[str]  # the check functions that run here
    set_up: str = ""  # what those test cells define for later cells


class Outline(Struct, frozen=True):
    landmarks: list[Landmark]
    stops: list[Stop]

    def stop_of(self, question: str, function: str = "") -> int | None:
        """A check that stands beside the notebook runs at its question's last stop, or else at the notebook's end."""
        own = [number for number, stop in enumerate(self.stops) if stop.question == question]
        return next((number for number in own if function in self.stops[number].tests), own[-1] if own else None)


def line_of_stop(text: str, stop: int) -> int:
    """In a master notebook's reference."""
    return text.split("\n").index(f"{STOP_COMMENT} {stop}") + 1


def digest(text: str) -> int:
    """Equal for a cell in our handout and in Otter's, which adds comments and points to some."""
    return zlib.crc32("".join(_COMMENTS_AND_POINTS.sub("", text).split()).encode(errors="replace"))
