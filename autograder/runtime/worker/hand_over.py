"""Hands the rest of a check to a server whose code comes with the request.

A confined worker cannot import this package, and importing the lab beforehand would slow down every passing submission.
"""

import importlib.util
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from autograder.runtime.protocol.channel import Frame

MARK = bytes(4)  # no other frame starts so, since its first four bytes are the length of a message


def code_frame(modules: Sequence[str]) -> Frame:
    """`modules` are in the order in which they can be imported. The last one has the function `new_server`."""
    # Not through each module's own loader, which is pytest's where it rewrites this package's assertions.
    specs: list[Any] = [importlib.util.find_spec(name) for name in modules]
    codes = [(spec.name, SourceFileLoader(spec.name, spec.origin).get_code(spec.name)) for spec in specs]
    return bytearray(MARK + marshal.dumps(codes))


def take_over(frame: Frame, submission: ModuleType) -> Any:
    for name, code in marshal.loads(frame[len(MARK) :]):
        sys.modules[name] = module = ModuleType(name)
        exec(code, vars(module))
    return module.new_server(submission)
