"""Compare events much as the shared tasks do, and name them in a few words."""

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import permutations

from asm_desktop.annotations.document import Document, first_equivalents
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.scoring.spans import Extender

_MOST_ORDERED = 6  # arguments; beyond this many, one pairing in reading order has to do


class Likeness:
    """It serves one document, whose equivalent entities count as the same."""

    def __init__(self, document: Document) -> None:
        self.text = document.text
        self._extender = Extender(document)
        self._same: Mapping[str, str] = first_equivalents(document.equivalences)

    def fits(self, found: EventTree, wanted: EventTree, inner: bool = False) -> bool:
        """Sites don't count, and in a sub-event only the themes do."""
        if found.type != wanted.type or not self.same_trigger(found, wanted):
            return False
        ours, theirs = (
            [each for each in core(event) if not inner or each.role == "Theme"]
            for event in (found, wanted)
        )
        orders = permutations(theirs) if len(theirs) <= _MOST_ORDERED else [theirs]
        return Counter(f.role for f in ours) == Counter(f.role for f in theirs) and any(
            all(
                a.role == b.role and self.same_target(a, b)
                for a, b in zip(ours, order, strict=True)
            )
            for order in orders
        )

    def same_trigger(self, found: EventTree, wanted: EventTree) -> bool:
        """It may be off by a word."""
        own = found.trigger
        return own.overlaps(wanted.trigger) or self._extender.genia(wanted.trigger).contains(own)

    def same_target(self, found: Filler, wanted: Filler) -> bool:
        if found.event and wanted.event:
            return self.fits(found.event, wanted.event, inner=True)
        return self._entity(found) == self._entity(wanted)

    def words(self, part: EventTree | Filler) -> str:
        span = part.trigger if isinstance(part, EventTree) else part.span
        return f"“{' '.join(span.of(self.text).split())}”"

    def name(self, event: EventTree) -> str:
        arguments = ", ".join(f"{each.role} {self.words(each)}" for each in core(event))
        return f"{spoken(event.type)} on {self.words(event)}" + f" ({arguments})" * bool(arguments)

    def _entity(self, filler: Filler) -> Hashable:
        return filler.entity and self._same.get(filler.entity.id, filler.entity.id)


def core(event: EventTree) -> list[Filler]:
    """Its arguments without sites and locations."""
    return [each for each in event.fillers if each.entity is None or each.entity.given]
