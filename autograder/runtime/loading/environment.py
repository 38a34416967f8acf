"""The built-ins and libraries that student code sees: the same on every machine, and never waiting for a person."""

import builtins
import importlib.util
import os
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.loading.fake_plotting import DECORATIVE, Inert, Pylab
from autograder.runtime.loading.printing import print_until_full


def fix_randomness(seed: int) -> None:
    """So that a regrade gives the same score even where code draws without a seed."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


def is_strict() -> bool:
    """Whether some warning would be raised as an error."""
    return "raise" in np.geterr().values() or any(rule[0] == "error" for rule in warnings.filters)


def relax() -> None:
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")


def student_builtins(libraries: list[str], root: str, interactive: bool) -> dict[str, Any]:
    names = {**vars(builtins), "__import__": _importer(libraries, root, interactive)}
    names.update(display=Inert(), get_ipython=Inert(), exit=sys.exit, quit=sys.exit)
    if not interactive:
        names.update(breakpoint=Inert(), print=print_until_full, input=_input)
    return names


def _importer(libraries: list[str], root: str, interactive: bool) -> Callable[..., Any]:
    def guarded_import(name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        top = name.partition(".")[0]
        if not level and top not in libraries:
            if top in DECORATIVE and not (interactive and top == "pdb"):
                return Pylab() if top == "pylab" else Inert()
            if top not in sys.stdlib_module_names and not _is_own(top, root):
                raise ModuleNotFoundError(
                    f"{top}.py was not submitted, and as a library {top} is not allowed in this assignment. "
                    f"Graded code may import {', '.join(libraries)} and the standard library.",
                    name=top,
                )
        return builtins.__import__(name, scope, local, fromlist, level)

    return guarded_import


def _is_own(name: str, root: str) -> bool:
    spec = importlib.util.find_spec(name)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(place and is_inside(place, root) for place in places)


def is_inside(path: str, *roots: str) -> bool:
    return (os.path.abspath(path) + os.sep).startswith(tuple(root + os.sep for root in roots))


def _input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer input() during grading")
