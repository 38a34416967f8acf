"""A test cell, as a check file holds it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CellTest:
    source: str
    set_up: list[str] = field(default_factory=list)  # the statements of earlier cells that it relies on
    names: list[str] = field(default_factory=list)  # see Namespace
    shared: list[str] = field(default_factory=list)
    assigns_shared: bool = False
    expected_output: str | None = None
    calls_function: bool = False
    points_of_value: float = 0  # if the cell's value is a number, it earns that many of these
    failure_message: str = ""
    folder: str = ""  # in the bundle, to run in
