"""What the grader and a worker tell each other, besides calls."""

from msgspec import Struct

from autograder.runtime.model.layout import Layout
from autograder.runtime.model.outline import Place
from autograder.runtime.model.source import Cell, Swap, TraceLine


class Program(Struct, frozen=True):
    module: str
    layout: Layout
    cells: list[Cell]  # of the main file; several files are read from the folder
    entry_points: list[str]  # the names that checks use
    libraries: list[str]  # what it may import besides the standard library and its own files
    seconds: float  # for the whole submission
    variables: list[str] = []  # those of `entry_points` that are neither functions nor classes
    folder: str = "."  # where the main file sits among the submission's files
    boilerplate: list[str] = []  # lines of the handout, which are skipped without remark
    given: dict[str, str] = {}  # the source of each function and "Class.method" that the handout has finished
    provided: list[str] = []  # the handout's own modules, unless the student has changed them
    swaps: list[Swap] = []
    stops: list[Place] = []  # where a master notebook's tests run
    until: Place | None = None  # where to pause. The same program with a later place then goes on loading
    abandoned: dict[str, str] = {}  # top-level statements that stopped an earlier load: place -> how
    overran: dict[str, bool] = {}  # as earlier loads reported it
    must_fork: bool = False  # for each check, even if the code has nowhere to keep state


class Loaded(Struct, frozen=True):
    notes: list[str] = []
    mentions: dict[str, set[str]] = {}  # each name defined -> the names in its code
    unbound: dict[str, str] = {}  # each name that was never set -> a hint that says why
    blocked: list[str] = []  # what confinement stopped meanwhile
    overran: dict[str, bool] = {}  # the place of each statement that was cut short -> whether it might have mattered


class Raised(Struct, frozen=True):
    """An exception from student code."""

    types: list[str]  # the class's name, then its bases'
    message: str
    frames: list[TraceLine]  # innermost last
    undefined: str = ""  # the name in a NameError or an AttributeError
    missing: str = ""  # a name that the check looked up in vain, such as "sigmoid" or "Linear.W"
    similar: str = ""  # one like it that does exist


class Policy(Struct, frozen=True):
    scratch: str
    memory_mb: int
    confined: bool
    packages: list[str]  # top-level names in site-packages that stay readable
    secrets: list[str]  # paths that must prove unreadable
    preloads: list[str]  # modules to import first
