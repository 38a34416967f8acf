"""An exception from student code as plain data, with only the student's own frames."""

import linecache
import traceback
from types import FrameType

from autograder.runtime.model.source import Location, TraceLine
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.text import printable

STUDENT_MARK = "__autograder_student__"  # in the globals of every module whose lines a traceback may show


def describe(error: BaseException) -> Raised:
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if STUDENT_MARK in frame.f_globals:
            file = frame.f_code.co_filename
            place = frame.f_globals[STUDENT_MARK] or file
            entry = TraceLine(
                Location.in_code(place, line or 0),
                _qualified_name(frame),
                printable(linecache.getline(file, line).strip(), 200),
            )
            if entry not in frames:  # recursion repeats them
                frames.append(entry)
    try:
        message = printable(str(error), 1000)
    except Exception:
        message = ""
    name = error.name if isinstance(error, (NameError, AttributeError)) else ""
    types = [kind.__name__ for kind in type(error).__mro__]
    return Raised(types, message, frames[-5:], printable(name, 100) if isinstance(name, str) else "")


def _qualified_name(frame: FrameType) -> str:
    name, is_method = frame.f_code.co_name, frame.f_code.co_varnames[:1] == ("self",)
    return f"{type(frame.f_locals.get('self')).__name__}.{name}" if is_method else name
