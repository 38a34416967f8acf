"""Which questions' code a submission's definitions can reach."""

from collections.abc import Iterable

from autograder.runtime.loading.mentions import Mentions, reach
from autograder.runtime.model.config import Config


class Dependencies:
    """Goes by the last part of each name, or the last two, as `mentions` does: it errs towards finding a dependency."""

    def __init__(self, config: Config, mentions: Mentions) -> None:
        self._mentions = mentions
        self._reach: dict[str, set[str]] = {}
        self._defines = {
            name: {".".join(definition.split(".")[-parts:]) for definition in question.defines for parts in (1, 2)}
            for name, question in config.questions.items()
        }

    def reach(self, name: str) -> set[str]:
        """`name`, and all that using it may lead to."""
        if name not in self._reach:
            self._reach[name] = reach(name, self._mentions)
        return self._reach[name]

    def reached_by(self, names: Iterable[str], questions: Iterable[str]) -> list[str]:
        """Those of `questions` whose definitions `names` may lead to."""
        reached = set().union(*map(self.reach, names))
        return [question for question in questions if self._defines[question] & reached]

    def is_defined_by(self, question: str, dotted_name: str) -> bool:
        return not self._defines[question].isdisjoint(dotted_name.split("."))

    def before(self, question: str) -> list[str]:
        order = list(self._defines)
        return order[: order.index(question)]
