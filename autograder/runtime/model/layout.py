"""Which files students work in, and what checks call them."""

import posixpath

from msgspec import Struct


class Layout(Struct, frozen=True):
    """`files` maps each module's path from `student` to its file in the handout.

    one file    {"": "hw.py"}
    a list      {"layers": "layers.py", "net": "net.py"}
    a package   {"": "kit/__init__.py", "layers": "kit/layers.py"}
    """

    files: dict[str, str]

    @property
    def is_one_file(self) -> bool:
        return list(self.files) == [""] and "/" not in self.files[""]

    def split(self, name: str) -> tuple[str, str]:
        """ "layers.Linear.forward" as its module and the rest: "layers" and "Linear.forward"."""
        module = max((path for path in self.files if name.startswith(f"{path}.")), key=len, default="")
        return module, name.removeprefix(f"{module}.") if module else name

    def top_level_name(self, name: str) -> str:
        """The "Linear" of "layers.Linear.forward"."""
        return self.split(name)[1].partition(".")[0]

    def module_in(self, file: str) -> str | None:
        """The module that `file` holds, as a script or as a notebook."""
        stem = posixpath.splitext(file)[0]
        return next((module for module, own in self.files.items() if own == f"{stem}.py"), None)


def qualified(module: str, name: str) -> str:
    """The inverse of `Layout.split`."""
    return f"{module}.{name}" if module else name


def import_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
