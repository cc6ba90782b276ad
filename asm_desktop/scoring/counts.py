"""What scoring returns: counts by type, and the verdict on each event."""

from collections.abc import Mapping

from msgspec import Struct

FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F"}  # of a row, with their titles


class Row(Struct, frozen=True):
    """Four counts and, as percentages, the ratios between them."""

    gold: int = 0
    matched_gold: int = 0
    answer: int = 0
    matched_answer: int = 0
    when_empty: float = 0.0  # what each ratio shows if there is neither gold nor an answer

    def __add__(self, other: "Row") -> "Row":
        return Row(
            self.gold + other.gold,
            self.matched_gold + other.matched_gold,
            self.answer + other.answer,
            self.matched_answer + other.matched_answer,
            self.when_empty,
        )

    @property
    def recall(self) -> float:
        return self._percent(self.matched_gold, self.gold)

    @property
    def precision(self) -> float:
        return self._percent(self.matched_answer, self.answer)

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0.0

    def as_dict(self) -> dict[str, float]:
        return {
            "gold": self.gold,
            "matched_gold": self.matched_gold,
            "answer": self.answer,
            "matched_answer": self.matched_answer,
            "recall": round(self.recall, 2),
            "precision": round(self.precision, 2),
            "f1": round(self.f1, 2),
        }

    def _percent(self, part: int, whole: int) -> float:
        if not self.gold and not self.answer:
            return self.when_empty
        return 100 * part / whole if whole else 0.0


class Scores(Struct, frozen=True):
    task: str
    total: Row
    types: Mapping[str, Row]


class Judgement(Struct, frozen=True):
    """One document's verdicts. Ids are those of events and, under CG rules, of modifications.

    A duplicate that the counts leave out shares the verdict of its twin. What the task doesn't
    score at all, such as a type that it lacks, is in none of the sets.
    """

    right: frozenset[str] = frozenset()  # of the answer
    wrong: frozenset[str] = frozenset()
    found: frozenset[str] = frozenset()  # of the gold
    missed: frozenset[str] = frozenset()
    rows: Mapping[str, Row] = {}
