"""One student's term: free late days, dropping the lowest, and weights."""

from dataclasses import dataclass
from typing import NamedTuple

from autograder.runtime.model.result import total


class Score(NamedTuple):
    """On one assignment."""

    points: float  # after the late penalty
    available: float
    weight: float
    refunds: tuple[float, ...] = ()  # what one free late day would give back, what two would, and so on


class Outcome(NamedTuple):
    points: dict[str, float]  # by assignment, with free late days applied
    free_days: dict[str, int]
    dropped: list[str]
    total: float
    available: float


@dataclass(frozen=True)
class Policy:
    drop_lowest: int = 0
    late_days: int = 0

    def apply(self, scores: dict[str, Score]) -> Outcome:
        hopeful = _with_days(scores, _best_days(scores, self.late_days))
        # Extra credit is never dropped. Of equal shares, dropping the heavier helps more.
        droppable = [name for name, score in scores.items() if score.available and score.weight]
        droppable.sort(key=lambda name: (hopeful[name] / scores[name].available, -scores[name].weight))
        dropped = droppable[: min(self.drop_lowest, max(len(droppable) - 1, 0))]
        kept = {name: score for name, score in scores.items() if name not in dropped}
        days = _best_days(kept, self.late_days)  # none is wasted on what is dropped
        points = _with_days(scores, days)
        earned = total(points[name] * _worth_of_a_point(score) for name, score in kept.items())
        return Outcome(points, days, dropped, earned, total(score.weight for score in kept.values() if score.available))


def _worth_of_a_point(score: Score) -> float:
    return score.weight / score.available if score.available else 1


def _with_days(scores: dict[str, Score], days: dict[str, int]) -> dict[str, float]:
    return {name: total([score.points, (0, *score.refunds)[days.get(name, 0)]]) for name, score in scores.items()}


def _best_days(scores: dict[str, Score], allowance: int) -> dict[str, int]:
    """Spend the days where they give back most. The first may give nothing, if the penalty took every point."""
    plans: dict[int, tuple[float, dict[str, int]]] = {0: (0, {})}  # by the days spent: the gain, and how
    for name, score in scores.items():
        for spent, (gain, plan) in list(plans.items()):
            for days, refund in enumerate(score.refunds[: allowance - spent], 1):
                better = total([gain, refund * _worth_of_a_point(score)])
                if better > plans.get(spent + days, (0, {}))[0]:
                    plans[spent + days] = better, plan | {name: days}
    return plans[max(sorted(plans), key=lambda spent: plans[spent][0])][1]
