"""Works out, from `libraries` and the imports, what students may use and what the zips have to require."""

import ast
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from autograder.build import installed
from autograder.course.assignment import Assignment, parse_file, read_text
from autograder.runtime.loading.imports import DECORATIVE

# A miss costs only time: matplotlib is then imported for each submission that needs it.
_LOOKS_AT_FIGURES = re.compile(r"figure_of|matplotlib\.(figure|axes)|\.plt\.|\.get_(axes|lines|title|[xy]label)\(")
_ALWAYS_INSTALLED = {
    "autograder",
    "gradescope_utils",
    "matplotlib",
    "mpl_toolkits",
    "msgspec",
    "numpy",
    "pytest",
    "_pytest",
}


def imported(assignment: Assignment, paths: Iterable[Path]) -> set[str]:
    """The installed third-party libraries that `paths` import."""
    own = set(assignment.config.modules)
    own.update(
        part
        for name in (*assignment.published_files, *assignment.private_files)
        for part in Path(name).with_suffix("").parts
    )
    names = {name.partition(".")[0] for path in paths for name in _imported_names(assignment, path)}
    return {name for name in names - own - sys.stdlib_module_names if importlib.util.find_spec(name)}


def preloads(assignment: Assignment, libraries: Iterable[str], sources: list[Path], checks: list[Path]) -> list[str]:
    """The modules that are imported once for a whole class: `libraries`, and the parts of them that the course uses."""
    heavy = set(libraries) - {"numpy"}
    names = {name for path in (*sources, *checks) for name in _imported_names(assignment, path)} if heavy else set()
    modules = heavy | {name for name in names if name.partition(".")[0] in heavy}
    if any(_LOOKS_AT_FIGURES.search(read_text(path)) for path in checks):
        modules.add("matplotlib.pyplot")
    return sorted(modules)


def _imported_names(assignment: Assignment, path: Path) -> Iterator[str]:
    """In full. After `from`, a name may be a module's or not."""
    for node in ast.walk(parse_file(assignment, path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def allowed(assignment: Assignment, sources: Iterable[Path]) -> list[str]:
    """The import names that student code may use."""
    names = {"numpy", *(imported(assignment, sources) - DECORATIVE)}
    for entry in assignment.config.libraries:
        names |= {entry} if _is_import_name(entry) else _import_names(assignment, entry)
    return sorted(names)


def packages(assignment: Assignment, libraries: Iterable[str]) -> list[str]:
    """Top-level names of `libraries`, of matplotlib, which answers when a plot's result is used, and of their needs."""
    needed = installed.with_dependencies(_requirements(assignment, {*libraries, "matplotlib"} - {"numpy"}))
    return sorted(set(libraries).union(*(distribution.top_names for distribution in needed)))


def requirements(assignment: Assignment, libraries: Iterable[str]) -> list[str]:
    """What to install beyond our own. What those depend on is left to the resolver, which knows the platform."""
    return sorted(set(map(str, _requirements(assignment, set(libraries) - _ALWAYS_INSTALLED))))


def _requirements(assignment: Assignment, import_names: set[str]) -> list[Requirement]:
    """The pip requirements in `libraries`, and a bare one for each of `import_names` that they do not provide."""
    entries = [entry for entry in assignment.config.libraries if not _is_import_name(entry)]
    others = import_names.difference(*(_import_names(assignment, entry) for entry in entries))
    bare = [Requirement(distribution.name) for distribution in installed.providing(others)]
    return [*(_requirement(assignment, entry) for entry in entries), *bare]


def _is_import_name(entry: str) -> bool:
    return entry.isidentifier() and importlib.util.find_spec(entry) is not None


def _requirement(assignment: Assignment, entry: str) -> Requirement:
    try:
        requirement = Requirement(entry)
    except InvalidRequirement:
        message = f'{entry!r} is neither an import name, such as "sklearn", nor a pip requirement, such as "torch>=2".'
        raise assignment.config_error("libraries", message) from None
    # A build such as 2.13.0+cpu exists for few platforms, and not on PyPI.
    requirement.specifier = SpecifierSet(",".join(str(part).partition("+")[0] for part in requirement.specifier))
    return requirement


def _import_names(assignment: Assignment, entry: str) -> set[str]:
    """What a pip requirement provides. It must hold here, because the reference's answers are recorded here."""
    requirement = _requirement(assignment, entry)
    distribution = installed.Distribution.named(requirement.name)
    applies = not requirement.marker or requirement.marker.evaluate()
    if not distribution:
        if not applies:
            return {requirement.name.lower().replace("-", "_")}
        message = f"{requirement.name} is not installed here. Install it, or check its spelling."
        raise assignment.config_error(requirement.name, message)
    if applies and not requirement.specifier.contains(distribution.version, prereleases=True):
        message = (
            f"this asks for {requirement.name}{requirement.specifier}, but {distribution.version} is installed here. "
            "Install that version, or change the requirement."
        )
        raise assignment.config_error(requirement.name, message)
    return distribution.import_names
