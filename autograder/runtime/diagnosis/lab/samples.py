"""What kind of value an expression had, which decides the edits that could make sense of it."""

from dataclasses import dataclass
from typing import Any

from autograder.runtime.diagnosis.arrays import as_array, library_of

_TRAINING_STEPS = ("zero_grad", "backward", "step", "eval", "train")


@dataclass(frozen=True)
class Sample:
    kind: str  # "array", "int", "float", "sequence", "mapping", "text", "none", "function" or "object"
    shape: tuple[int, ...] = ()
    library: str = "numpy"
    is_whole: bool = False  # integers or booleans
    has_operators: bool = False
    steps: tuple[str, ...] = ()  # its methods that are called for their effect alone

    @property
    def family(self) -> str:
        """Values of one family get mistaken for each other."""
        return "number" if self.has_operators else self.kind


def sample_of(value: Any) -> Sample:
    if (array := as_array(value)) is not None:
        is_whole = array.dtype.kind != "f"
        kind = "array" if array.ndim else "int" if is_whole else "float"
        library = "torch" if library_of(value) == "torch" else "numpy"
        return Sample(kind, array.shape, library, is_whole, True, _steps_of(value) if kind == "float" else ())
    if isinstance(value, (list, tuple, range)):
        return Sample("sequence", (len(value),))
    for kind, types in (("mapping", (dict, set)), ("text", str), ("none", type(None))):
        if isinstance(value, types):
            return Sample(kind)
    if callable(value) and not hasattr(type(value), "forward"):
        return Sample("function")
    return Sample("object", has_operators=hasattr(type(value), "__add__"), steps=_steps_of(value))


def _steps_of(value: Any) -> tuple[str, ...]:
    return tuple(name for name in _TRAINING_STEPS if any(name in vars(base) for base in type(value).__mro__))


def samples_in_scope(variables: dict[str, Any]) -> dict[str, Sample]:
    """By the source that gives them: the variables, and the attributes of those that are objects."""
    samples = {}
    for name, value in variables.items():
        if name.isidentifier() and not name.startswith("__"):
            samples[name] = sample_of(value)
            if samples[name].kind == "object":
                for attribute, held in getattr(value, "__dict__", {}).items():
                    is_torchs = attribute.startswith("_") and hasattr(value, "_modules")
                    if not is_torchs:
                        samples[f"{name}.{attribute}"] = sample_of(held)
    return samples
