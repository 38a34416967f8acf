"""What to say when a check reads or sets an attribute that a student's object does not have."""

from types import CodeType, FunctionType, ModuleType
from typing import Any

import msgspec

from autograder.runtime.protocol.messages import Raised


def absent(raised: Raised, owner: Any, name: str) -> Raised:
    """`raised`, with the name that is missing and one like it that exists."""
    import difflib

    names = {other.lower(): other for other in dir(owner)[:2000]}
    similar = [names[match] for match in difflib.get_close_matches(name.lower(), names, 1, 0.8)]
    title = name if isinstance(owner, ModuleType) else f"{getattr(owner, '__name__', type(owner).__name__)}.{name}"
    return msgspec.structs.replace(raised, missing=title, similar="".join(similar))


def unheeded(owner: Any, name: str) -> Raised | None:
    """Whether setting this attribute can have no effect: the object lacks it, and its methods never mention it."""
    if isinstance(owner, ModuleType) or name in getattr(owner, "__dict__", ()) or name in dir(owner):
        return None
    members = (member for kind in type(owner).__mro__ for member in vars(kind).values())
    if any(_mentions(member.__code__, name) for member in members if isinstance(member, FunctionType)):
        return None
    return absent(Raised(["AttributeError"], "", []), owner, name)


def _mentions(code: CodeType, name: str) -> bool:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return name in code.co_names or name in code.co_consts or any(_mentions(part, name) for part in inner)
