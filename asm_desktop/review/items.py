"""The queue's rows: enough to list, filter and sort events without loading their documents."""

from enum import StrEnum

from msgspec import Struct

from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler

_VERB_ENDINGS = ("ed", "ces", "tes", "its", "nds")


class Status(StrEnum):
    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"  # no longer suggested; it can still be accepted
    CONFLICT = "conflict"  # curators disagree


SUGGESTED = (Status.UNDECIDED, Status.WITHDRAWN)  # nobody has a verdict on these


class Item(Struct, frozen=True, array_like=True, gc=False):
    """One event in one document. `(document, key)` names it for as long as it is not edited."""

    document: str
    key: str
    type: str
    offset: int  # where its trigger starts
    trigger: str
    arguments: str  # Theme: expression of CD23 · Cause: IL-4
    entities: str  # the names of all the entities in its tree, between tabs
    status: Status = Status.UNDECIDED
    confidence: float = 1.0
    sentence: int = 0
    # The patterns that suggested it and its undecided sub-events, each with its distance.
    patterns: tuple[int, ...] = ()
    distances: tuple[float, ...] = ()
    reason: str = ""  # why it is withdrawn, or who disagrees
    modifications: tuple[str, ...] = ()
    flagged: bool = False
    skipped: bool = False
    breaks_schema: bool = False

    @property
    def id(self) -> tuple[str, str]:
        return self.document, self.key


def are_rivals(one: Item, other: Item) -> bool:
    """Whether they read as two versions of one statement."""
    if (one.document, one.offset) != (other.document, other.offset):
        return False
    first, second = (set(each.arguments.split(" · ")) for each in (one, other))
    return first < second or second < first if one.type == other.type else first == second


def item_of(document: str, text: str, key: str, event: EventTree) -> Item:
    names = (f.span.of(text) for each in event.walk() for f in each.fillers if f.entity)
    return Item(
        document,
        key,
        event.type,
        event.trigger.start,
        _plain(event.trigger.of(text)),
        " · ".join(f"{filler.role}: {_filler(filler, text)}" for filler in event.fillers),
        "\t".join(map(_plain, names)),
        modifications=event.modifications,
    )


def wording(event: EventTree, text: str) -> str:
    """An event in one line: Positive regulation “induces” (Theme: CD23)."""
    item = item_of("", text, "", event)
    arguments = f" ({item.arguments})" if item.arguments else ""
    return f"{spoken(event.type)} “{item.trigger}”{arguments}"


def _filler(filler: Filler, text: str) -> str:
    words = _plain(filler.span.of(text))
    if filler.event is None or not filler.event.fillers:
        return words
    first, *others = filler.event.fillers
    rest = "".join(f", {each.role} {_filler(each, text)}" for each in others)
    link = ":" if words.endswith(_VERB_ENDINGS) else " of"
    return f"[{words}{link} {_filler(first, text)}{rest}]"


def _plain(words: str) -> str:
    return " ".join(words.split())
