"""Lists what each Python added to the standard library, by asking the interpreters themselves.

Give one of each version that we support, oldest first:

    python tools/newer_names.py python3.10 python3.11 ... > autograder/runtime/submission/newer_names.txt
"""

import contextlib
import importlib
import inspect
import json
import subprocess
import sys
import textwrap

# Those that homework might use, and that are the same on every platform.
MODULES = """
abc argparse array bisect builtins cmath collections collections.abc concurrent.futures contextlib copy csv dataclasses
datetime decimal enum fractions functools glob gzip hashlib heapq io itertools json logging math operator os.path
pathlib pickle pprint random re shutil statistics string struct tempfile textwrap types typing warnings zipfile
"""


def names_here():
    """Modules, `module.name`, `Class.attribute` and `function(keyword=)`."""
    names = {name for name in sys.stdlib_module_names if not name.startswith("_")}
    for module in MODULES.split():
        for name, value in public(importlib.import_module(module)):
            names |= {f"{module}.{name}", *keywords(name, value)}
            has_methods = isinstance(value, type) and not issubclass(value, BaseException)
            for attribute, member in public(value) if has_methods else ():
                names |= {f"{name}.{attribute}", *keywords(f"{name}.{attribute}", member)}
    return names


def public(owner):
    names = getattr(owner, "__all__", None) if inspect.ismodule(owner) else None
    return [(name, getattr(owner, name, None)) for name in names or dir(owner) if not name.startswith("_")]


def keywords(name, function):
    with contextlib.suppress(TypeError, ValueError):
        parameters = inspect.signature(function).parameters.values()
        named = [p.name for p in parameters if p.kind in (p.KEYWORD_ONLY, p.POSITIONAL_OR_KEYWORD)]
        return [f"{name}()", *(f"{name}({keyword}=)" for keyword in named if not keyword.startswith(("_", "self")))]
    return []


def is_news(name, known):
    """Not a part of something that is itself new, or whose signature an older Python does not tell."""
    if "(" in name:
        return name.endswith("=)") and f"{name.partition('(')[0]}()" in known
    owner = name.rpartition(".")[0]
    return not owner or any(other.startswith(f"{owner}.") for other in known)


def main(pythons):
    print("# What each Python added to the standard library. Written by tools/newer_names.py.")
    known = set()
    for python in pythons:
        version, names = json.loads(subprocess.check_output([python, "-W", "ignore", __file__]))
        if known:
            added = sorted(name for name in set(names) - known if is_news(name, known))
            print(textwrap.fill(" ".join(added), 120, initial_indent=f"{version} ", subsequent_indent=f"{version} "))
        known.update(names)


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1:])
    else:
        json.dump(["{}.{}".format(*sys.version_info), sorted(names_here())], sys.stdout)
