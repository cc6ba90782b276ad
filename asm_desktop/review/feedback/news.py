"""One plain line about what a decision changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from asm_desktop.common.counting import counted
from asm_desktop.project.changes import Entry
from asm_desktop.review.feedback.doubts import RETIRED
from asm_desktop.review.feedback.engine import Engine
from asm_desktop.review.feedback.teacher import Lessons
from asm_desktop.review.items import SUGGESTED, Item, Status
from asm_desktop.review.notices import Learned
from asm_desktop.review.thinning import through_cut

_Id = tuple[str, str]


@dataclass
class News:
    """It grows as the background works through an entry's effects."""

    entry: Entry
    cut: float
    earlier: Lessons | None = None
    _before: dict[_Id, Item | None] = field(default_factory=dict)
    _after: dict[_Id, Item | None] = field(default_factory=dict)

    def note(self, before: Sequence[Item], after: Sequence[Item]) -> None:
        same = set(before).intersection(after)
        old, new = ({i.id: i for i in items if i not in same} for items in (before, after))
        for id in dict.fromkeys((*old, *new)):
            self._before.setdefault(id, old.get(id))
            self._after[id] = new.get(id)

    def told(self, engine: Engine) -> Learned:
        came, went, lowered = [], [], 0
        for id, new in self._after.items():
            old = self._before[id]
            if any(item and item.status not in SUGGESTED for item in (old, new)):
                continue
            if new and self._shown(new) and not self._shown(old):
                came.append(new)
            elif old and self._shown(old) and not self._shown(new):
                went.append(new or old)
            elif old and new and self._shown(new) and new.confidence < old.confidence - 0.02:
                lowered += 1
        lessons = dict(_lessons(self.earlier or engine.lessons, engine))
        under = sum(item.status is Status.UNDECIDED and item.confidence < self.cut for item in went)
        effects = [
            f"{counted(count, 'suggestion')} {what}"
            for count, what in (
                (len(came), "added"),
                (len(went) - under, "withdrawn"),
                (under, "now under the cut"),
                (lowered, "less sure"),
            )
            if count
        ]
        told = "; ".join((*_condensed(lessons), *effects))
        line = f"{self.entry.line} {told[0].upper()}{told[1:]}." if told else self.entry.line
        return Learned(line, tuple(came), tuple(went), tuple(lessons))

    def _shown(self, item: Item | None) -> bool:
        return bool(item and item.status is Status.UNDECIDED and through_cut([item], self.cut))


def _lessons(old: Lessons, engine: Engine) -> Iterator[tuple[int, tuple[str, str]]]:
    """For each pattern that changed, a verb and a detail."""
    new = engine.lessons
    for id in new.taught.keys() - old.taught.keys():
        refuted = id in new.doubts and new.doubts[id].limit == RETIRED
        yield id, ("learned and retired, as wrong elsewhere" if refuted else "learned", "")
    for id in old.taught.keys() - new.taught.keys():
        yield id, ("forgotten", "")
    for id in sorted(old.doubts.keys() | new.doubts.keys()):
        was, now = old.doubts.get(id), new.doubts.get(id)
        if was == now or (id in old.taught) != (id in new.taught):
            continue
        own = (new.taught.get(id) or engine.base.by_id[id]).threshold
        before, after = (own if not d or d.limit is None else d.limit for d in (was, now))
        if after == RETIRED != before:
            yield id, ("retired", "")
        elif before == RETIRED != after:
            yield id, ("back in use", "")
        elif before != after:
            verb = "tightened" if after < before else "loosened"
            yield id, (verb, f" from {before:g} to {after:g}")
        elif after != RETIRED:
            trust, trusted = (d.factor(own) if d else 1.0 for d in (was, now))
            if trust != trusted:
                yield id, ("trusted less" if trusted < trust else "trusted more", "")


def _condensed(lessons: dict[int, tuple[str, str]]) -> Iterator[str]:
    for verb in dict.fromkeys(verb for verb, _ in lessons.values()):
        own = [(id, detail) for id, (each, detail) in lessons.items() if each == verb]
        yield (
            f"pattern {own[0][0]} {verb}{own[0][1]}"
            if len(own) == 1
            else f"{len(own)} patterns {verb}"
        )
