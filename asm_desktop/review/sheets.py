"""A document's suggestions as they are kept, and the queue's rows for it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct, field
from msgspec.structs import replace

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.pickling import pickled_whole
from asm_desktop.common.right_of_way import giving_way
from asm_desktop.review.items import Item, Status, item_of
from asm_desktop.review.state.judged import Judged
from asm_desktop.review.state.rewriting import entities_in, inner_events
from asm_desktop.review.state.settings import Settings
from asm_desktop.review.state.work import Work

_REMEMBERED = 5000  # events; a long article is listed again after each decision
_FAULTS = {
    "entity": "One of its entities is wrong.",
    "parse": "The sentence was misread.",
    "sub-event": "It stands on a rejected event.",
}


class Offer(Struct, frozen=True, array_like=True):
    """A suggestion, or one that was withdrawn. Once decided, it stays as it last was."""

    item: Item
    event: EventTree


@pickled_whole
class Sheet(Struct, frozen=True):
    frame: str = ""  # a digest of what every sentence's suggestions depend on
    version: int = 0  # of the pattern set whose numbers it cites
    sentences: tuple[Span, ...] = ()
    settled: tuple[str, ...] = ()  # for each sentence, a digest of the verdicts that it knew
    open_words: tuple[str, ...] = ()  # for each sentence
    offers: tuple[Offer, ...] = ()
    cut_short: tuple[int, ...] = ()


@pickled_whole
class Listing(Struct, frozen=True, gc=False):
    """All that the queue knows about a document. Opening a project reads only these."""

    rows: str = ""  # the key of the log's rows that it reflects
    items: tuple[Item, ...] = ()  # in reading order
    sentences: tuple[str, ...] = ()  # the text of those that have items
    starts: tuple[int, ...] = ()
    entity_types: dict[str, int] = field(default_factory=dict)
    complete: bool = False
    gold: bool = False  # it was complete when it was imported
    ready: bool = False
    cut_short: int = 0
    open_words: str = ""
    floor: float = 0.0  # suggestions under this confidence are left out; none of a stored one's are


def sentence_at(starts: Sequence[int], offset: int) -> int:
    return max(0, bisect_right(starts, offset) - 1)


def listing_of(work: Work, sheet: Sheet, settings: Settings, rows: str) -> Listing:
    spans = sheet.sentences or (Span(0, len(work.text)),)
    starts = [span.start for span in spans]
    events, complete_types = work.events, work.complete_types
    items: dict[str, tuple[Item, EventTree]] = {
        offer.item.key: (offer.item, offer.event) for offer in sheet.offers
    }
    confidences = work.imported.confidences if work.imported.predicted_by else {}
    for key, judged in giving_way(events.items()):
        sentence = sentence_at(starts, judged.event.trigger.start)
        known, item = work.listed.get(key, (None, None))
        if item is None or known is not judged or item.sentence != sentence:
            item = _judged_item(work, key, judged, settings, sentence)
            work.listed[key] = judged, item
        # Another system's suggestions keep full confidence, so that our cut never hides them.
        if key in items and (judged.status is not Status.UNDECIDED or work.imported.predicted_by):
            was = items[key][0]
            item = replace(
                item, confidence=was.confidence, patterns=was.patterns, distances=was.distances
            )
        elif re.fullmatch(r"[01](\.[0-9]+)?", stated := confidences.get(judged.origin, "")):
            item = replace(item, confidence=float(stated))
        items[key] = item, judged.event
    listed, flags, skips = [], work.marks["flag"], work.marks["skip"]
    for key, (item, event) in giving_way(items.items()):
        if item.status is Status.UNDECIDED and (reason := overtaken(work, event, complete_types)):
            item = replace(item, status=Status.WITHDRAWN, reason=reason)
        if key in flags or key in skips:
            item = replace(item, flagged=bool(flags.get(key)), skipped=bool(skips.get(key)))
        listed.append((item.sentence, _reading_place(event), key, item))
    used = {item.sentence for *_, item in listed}
    entity_types: dict[str, int] = {}
    for entity in work.mentions.by_id.values():
        if entity.given:
            entity_types[entity.type] = entity_types.get(entity.type, 0) + 1
    return Listing(
        rows,
        tuple(each[-1] for each in sorted(listed)),
        tuple(span.of(work.text) if at in used else "" for at, span in enumerate(spans)),
        tuple(starts),
        entity_types,
        bool(complete_types),
        bool(complete_types) and not work.completed_at,
        bool(sheet.frame),
        len(sheet.cut_short),
        " ".join(sorted(set(" ".join(sheet.open_words).split()))),
    )


@lru_cache(maxsize=_REMEMBERED)
def _reading_place(event: EventTree) -> tuple[object, ...]:
    """Within a sentence, with sub-events before the events that stand on them."""
    spans = (filler.span.start for filler in event.fillers)
    return _depth(event), event.trigger.start, event.type, tuple(spans)


@lru_cache(maxsize=_REMEMBERED)
def _inner_keys(event: EventTree) -> tuple[str, ...]:
    return tuple(each.key for each in inner_events(event))


def _depth(event: EventTree) -> int:
    return 1 + max(map(_depth, event.sub_events), default=0)


def _judged_item(work: Work, key: str, judged: Judged, settings: Settings, sentence: int) -> Item:
    return replace(
        item_of(work.imported.id, work.text, key, judged.event),
        status=judged.status,
        sentence=sentence,
        reason=judged.remark or (_FAULTS.get(judged.fault, "") if judged.rejected else ""),
        breaks_schema=not judged.rejected and bool(settings.violations(judged.event)),
    )


def overtaken(work: Work, event: EventTree, complete_types: Sequence[str]) -> str:
    """Why the verdicts on its document leave a suggestion nothing to ask, if they do."""
    events = work.events
    for key in _inner_keys(event):
        if key in events and events[key].rejected:
            return _FAULTS["sub-event"]
    deleted = work.mentions.deleted
    if deleted and any(entity.id in deleted for entity in entities_in(event)):
        return "One of its entities was deleted."
    return "Its document is marked complete." if event.type in complete_types else ""
