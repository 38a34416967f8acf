"""Works out from the imports which libraries students may use, and what Gradescope has to install."""

import ast
import importlib.util
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.course.assignment import Assignment, parse_file
from autograder.runtime.loading.fake_plotting import DECORATIVE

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
    own = {assignment.config.module}
    own.update(
        part
        for name in (*assignment.published_files, *assignment.private_files)
        for part in Path(name).with_suffix("").parts
    )
    names: set[str] = set()
    for node in (node for path in paths for node in ast.walk(parse_file(assignment, path))):
        if isinstance(node, ast.Import):
            names.update(alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.add((node.module or "").partition(".")[0])
    return {name for name in names - own - sys.stdlib_module_names if importlib.util.find_spec(name)}


def allowed(assignment: Assignment, sources: Iterable[Path]) -> list[str]:
    for name in assignment.config.libraries:
        if not name.isidentifier() or not importlib.util.find_spec(name):
            raise assignment.config_error(
                name, f"{name} cannot be imported. Install it, and list it by its import name."
            )
    return sorted({"numpy", *assignment.config.libraries, *(imported(assignment, sources) - DECORATIVE)})


def packages(libraries: Iterable[str]) -> list[str]:
    """Top-level names of `libraries` and of what they depend on."""
    needed = {canonicalize_name(d.name) for d in _distributions(set(libraries) - {"numpy"})}
    providers = metadata.packages_distributions() if needed else {}
    return sorted(
        {*libraries, *(top for top, names in providers.items() if needed & set(map(canonicalize_name, names)))}
    )


def requirements(libraries: Iterable[str]) -> list[str]:
    """Capped rather than pinned, because Gradescope's Python may be too old for the author's exact version."""
    found = _distributions(set(libraries) - _ALWAYS_INSTALLED)
    return sorted(f"{d.name}<={d.version.partition('+')[0]}" for d in found if d.name != "numpy")


def _distributions(libraries: set[str]) -> list[metadata.Distribution]:
    providers = metadata.packages_distributions() if libraries else {}  # slow, and seldom needed
    pending = [name for library in libraries for name in providers.get(library, ())]
    found: dict[str, metadata.Distribution] = {}
    while pending:
        if (name := canonicalize_name(pending.pop())) not in found:
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            pending += [need.name for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return list(found.values())
