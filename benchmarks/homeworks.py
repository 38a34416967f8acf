"""The homeworks that the tools grade: their reference, their questions and a class that hands them in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import shared_checks

REFERENCE = (Path(__file__).parents[1] / "solutions/neural-net/neural_net.py").read_text(encoding="utf-8")


class Homework(NamedTuple):
    reference: str
    checks: list[Callable[..., None]]  # the first word of a check's name is its question
    questions: dict[str, list[str]]  # what each defines

    @property
    def check_names(self) -> list[str]:
        return [check.__name__ for check in self.checks]


_FUNCTIONS = {
    "sigmoid": ["sigmoid", "sigmoid_backward"],
    "linear": ["linear", "linear_backward"],
    "softmax": ["softmax", "softmax_cross_entropy"],
    "forward": ["init_params", "forward", "predict"],
    "backward": ["backward"],
}
_CLASSES = {"dense": ["Linear"], "activation": ["Sigmoid"], "loss": ["CrossEntropy"], "network": ["Network"]}
_LAYERS = Path(__file__).with_name("layer_classes.py").read_text(encoding="utf-8")
HOMEWORKS = {
    "light": Homework(REFERENCE, shared_checks.LIGHT, _FUNCTIONS),
    "full": Homework(
        REFERENCE, shared_checks.FULL, _FUNCTIONS | {"sgd": ["sgd_step", "train"], "digits": ["fit_digits"]}
    ),
    "classes": Homework(_LAYERS, shared_checks.CLASSES, _CLASSES),
    # Our worst case: an object that we cannot put back as it was, so that each check needs a fork.
    "stateful": Homework(
        _LAYERS.replace("class Network:", "class Network:\n    numbers = iter(range(9))"),
        shared_checks.CLASSES,
        _CLASSES,
    ),
}


def class_of(size: int, homework: str = "full") -> dict[str, str]:
    """Each student's source. No two are alike, and every fourth has a softmax that overflows.

    That bug costs one check and affects no other, so tools that do not carry errors forward agree on the score.
    """
    right = HOMEWORKS[homework].reference.partition("\ndef demo")[0]
    right = right.replace("# BEGIN SOLUTION", "").replace("# END SOLUTION", "")
    wrong = right.replace("scores - scores.max(axis=1, keepdims=True)", "scores", 1)
    return {f"s{number:04}": f"{wrong if number % 4 == 1 else right}\nSTUDENT = {number}\n" for number in range(size)}
