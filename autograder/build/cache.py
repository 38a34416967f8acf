"""Bundles, kept in the user's cache folder, so that an unchanged assignment is never built twice.

An entry is named NAME-DIGEST, by the two digests of `cache_key`. Nothing in the folder with another name is ours.
"""

import atexit
import contextlib
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

import msgspec

from autograder.build import cache_key
from autograder.course.assignment import Assignment, files_below
from autograder.runtime import storage
from autograder.runtime.errors import DamagedBundle
from autograder.runtime.model.bundle import PRIVATE_FILE, PUBLIC_FILE, Bundle, Check
from autograder.runtime.model.config import Config
from autograder.runtime.model.manifest import Manifest, write_manifest

_KEPT_SECONDS = 7 * 24 * 3600  # since last use
_ENTRY = re.compile(rf".+-[0-9a-f]{{{2 * cache_key.LENGTH}}}")
_LIBRARIES_FILE = ".libraries"  # in an entry: the import names that its second digest is of


def built(assignment: Assignment) -> Bundle:
    """The assignment's bundle, intact. Its folder's name changes whenever anything that could change a result does."""
    cache, prefix = _folder(), f"{assignment.name}-{cache_key.of_files(assignment)}"
    entries = (cache / name for name in os.listdir(cache) if name.startswith(prefix))
    entry = next(filter(_is_usable, entries), None) or _build(assignment, cache, prefix)
    os.utime(entry)
    return Bundle.open(entry)


def outlined(assignment: Assignment) -> tuple[Config, list[Check]]:
    """The questions and the checks, which take pytest to find."""
    entry = _folder() / f"{assignment.name}-outline-{cache_key.of_files(assignment)}{cache_key.of_libraries(())}"
    with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
        return msgspec.json.decode(entry.read_bytes(), type=tuple[Config, list[Check]])
    from autograder.build.assemble import outline

    found = outline(assignment)
    with contextlib.suppress(OSError):  # it is only slower without
        storage.write(entry, msgspec.json.encode(found))
    return found


def _is_usable(entry: Path) -> bool:
    try:
        libraries = (entry / _LIBRARIES_FILE).read_text(encoding="utf-8").split()
        if not entry.name.endswith(cache_key.of_libraries(libraries)):
            return False
        Manifest(entry).verify()
    except (OSError, ValueError, DamagedBundle):
        return False
    return True


def _build(assignment: Assignment, cache: Path, prefix: str) -> Path:
    from autograder.build.assemble import build

    _remove_unused(cache)
    draft = _spare_name(cache)
    draft.mkdir(0o700)
    try:
        build(assignment, draft)
        bundle = Bundle.open(draft)
        # Not what the checks wrote as they ran, which they may write differently next time.
        checks = [name for name in files_below(draft) if name.startswith(("checks/", "hidden/"))]
        write_manifest(draft, {PUBLIC_FILE, PRIVATE_FILE, *bundle.public.provided, *checks})
        libraries = _libraries_used(assignment, bundle)
        (draft / _LIBRARIES_FILE).write_text("\n".join(libraries), encoding="utf-8")
        entry = cache / f"{prefix}{cache_key.of_libraries(libraries)}"
        try:
            draft.rename(entry)  # fails if there is one, where a look beforehand could miss it by a moment
        except OSError:
            if not _is_usable(entry):  # or else another process built the same meanwhile, and is using it
                _replace(entry, draft)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return entry


def _libraries_used(assignment: Assignment, bundle: Bundle) -> list[str]:
    """The import names of all that the reference or the checks may have run."""
    from packaging.requirements import Requirement

    from autograder.build import installed, libraries

    names = {"pytest", *bundle.public.libraries, *libraries.imported(assignment, assignment.check_files.values())}
    for distribution in installed.with_dependencies(map(Requirement, bundle.private.requirements)):
        names |= distribution.import_names
    return sorted(names - {"autograder"})


def _replace(entry: Path, draft: Path) -> None:
    damaged = _spare_name(entry.parent)
    with contextlib.suppress(FileNotFoundError):
        entry.rename(damaged)
    try:
        draft.rename(entry)
    except OSError:
        if not _is_usable(entry):
            raise
    finally:
        shutil.rmtree(damaged, ignore_errors=True)


def _spare_name(cache: Path) -> Path:
    return cache / f"draft-{os.urandom(cache_key.LENGTH).hex()}"


def _remove_unused(cache: Path) -> None:
    for entry in cache.iterdir():
        with contextlib.suppress(OSError):
            if _ENTRY.fullmatch(entry.name) and entry.lstat().st_mtime < time.time() - _KEPT_SECONDS:
                if entry.is_dir():
                    shutil.rmtree(entry)
                else:
                    entry.unlink()


def _folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "nn-autograder")
    with contextlib.suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)  # it holds solutions
    if not os.access(folder, os.W_OK):  # a service account has no home of its own, and builds on every run
        folder = Path(tempfile.mkdtemp(prefix="nn-autograder-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder.resolve()
