"""The versions that a score can depend on, which the command and each worker must share."""

import hashlib
import sys
from collections.abc import Iterable, Mapping

from packaging.requirements import Requirement

from autograder.build.cache_key import PACKAGE
from autograder.build.installed import Distribution
from autograder.runtime.model.bundle import Bundle

_ALWAYS_USED = ("gradescope-utils", "matplotlib", "msgspec", "numpy", "pytest")
_PYTHON, _OURS = "Python", "nn-autograder"


def needed_by(bundle: Bundle) -> dict[str, str]:
    """This machine's, by name."""
    libraries = [Requirement(requirement).name for requirement in bundle.private.requirements]
    return _installed([_PYTHON, _OURS, *_ALWAYS_USED, *libraries])


def differences(theirs: Mapping[str, str]) -> list[str]:
    """How this machine differs from the command's."""
    ours = _installed(theirs)
    return [
        f"{name} is {ours.get(name, 'missing')} there, and {version} for the command"
        for name, version in theirs.items()
        if ours.get(name) != version
    ]


def _installed(names: Iterable[str]) -> dict[str, str]:
    found = {name: distribution.version for name in names if (distribution := Distribution.named(name))}
    found[_PYTHON] = f"{sys.version_info.major}.{sys.version_info.minor}"
    found[_OURS] = f"{found.get(_OURS, 'a copy')} (code {_digest_of_our_code()})"
    return found


def _digest_of_our_code() -> str:
    """Two commits can bear one version number. Read as text, so that a checkout's line ends do not count."""
    texts = sorted(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("[!.]*.py"))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:8]
