"""What a handle tells about its object's type, so that `isinstance` and `issubclass` work with a library's classes.

A lineage is words: the special methods that the type has, and its classes as "module:name". For an object that is
itself a class, its own bases follow a "|".
"""

import functools
import sys
import types
from typing import Any

from autograder.runtime.protocol.codecs import codec_of_type

ABILITIES = ("__call__", "__iter__", "__next__", "__len__", "__contains__")  # what abstract base classes look for
# Not functions or modules: `inspect` and `mock` would go on to read what a handle does not have.
_BUILT_IN = {"builtins:type": type, "builtins:generator": types.GeneratorType}


def lineage_of(value: Any) -> str:
    lineage = _lineage_of_type(type(value))  # type: ignore[arg-type]
    return f"{lineage} | {_names(value)}" if isinstance(value, type) else lineage


@functools.lru_cache(maxsize=256)
def _lineage_of_type(kind: Any) -> str:
    abilities = [name for name in ABILITIES if any(name in vars(base) for base in kind.__mro__)]
    return " ".join([*abilities, _names(kind)])


def _names(kind: type) -> str:
    return " ".join(f"{base.__module__}:{base.__name__}" for base in kind.__mro__[:-1])


def known_classes(words: str) -> tuple[type, ...]:
    """Those that this process has imported too, without the bases of any. Looking for them runs and imports nothing."""
    found: list[type] = []
    for word in words.split():
        module, _, name = word.partition(":")
        if module == "builtins":
            kind: Any = _BUILT_IN.get(word)
        else:
            kind = getattr(sys.modules.get(module), "__dict__", {}).get(name)
        # What has a codec crosses by value, so only a forged handle could claim to be one.
        if issubclass(type(kind), type) and not codec_of_type(kind) and not any(kind in k.__mro__ for k in found):
            found.append(kind)
    return tuple(found)
