"""Bring a document's sheet of suggestions up to date, matching only the sentences that need it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.extraction.extractor import Extractor
from asm_desktop.matching.match import Findings
from asm_desktop.project.store import Cache, digest, packed
from asm_desktop.review.feedback import signatures
from asm_desktop.review.feedback.doubts import RETIRED, why_withdrawn
from asm_desktop.review.informative import open_words
from asm_desktop.review.items import Status, item_of
from asm_desktop.review.sheets import Listing, Offer, Sheet, listing_of, overtaken
from asm_desktop.review.state.rewriting import entities_in
from asm_desktop.review.state.sentences import Sentences
from asm_desktop.review.state.snapshot import Dossier, rows_key

UNDONE = "the decision that taught it was undone"


class Draft(NamedTuple):
    document: str
    stamp: str
    sheet: Sheet
    listing: Listing
    signatures: bytes | None  # None when they are as they were
    stored: dict[tuple[Cache, str], tuple[str, bytes]]


def sheet_stamp(epoch: int, parse_stamp: str, rows: str) -> str:
    return f"{epoch}/{parse_stamp}/{rows}"


def frame_of(epoch: int, dossier: Dossier, sentences: Sentences) -> str:
    assert dossier.prepared is not None
    return digest(epoch, dossier.prepared.stamp, sentences.document.entities)


def sentences_of(dossier: Dossier) -> Sentences:
    assert dossier.prepared is not None
    return Sentences(dossier.work(), dossier.prepared.parse, dossier.settings)


def drafted(
    epoch: int,
    dossier: Dossier,
    sentences: Sentences,
    old: Sheet,
    extractor: Extractor,
    forced: Collection[int] = (),
) -> Draft:
    assert dossier.prepared is not None
    frame, numbers = frame_of(epoch, dossier, sentences), range(len(sentences.spans))
    whole = frame != old.frame
    settled = {at: sentences.settled(at) for at in sentences.judged}
    knowledge = tuple(
        digest(settled[at].accepted, sorted(settled[at].rejected)) if at in settled else ""
        for at in numbers
    )
    due = [at for at in numbers if whole or at in forced or knowledge[at] != old.settled[at]]
    graphs = [sentences.graph(at) for at in due]
    findings = dict(
        zip(due, extractor.suggest(graphs, [sentences.settled(at) for at in due]), strict=True)
    )
    offers = {
        o.item.key: o for at, found in findings.items() for o in _offers(sentences, at, found)
    }
    version = dossier.settings.version.number
    for offer in old.offers:
        if whole:
            offer = _carried_over(offer, sentences, old.version == version)
        if offer.item.key in offers:
            continue
        rematched = offer.item.sentence in findings or whole
        if kept := _left_behind(offer, sentences, extractor, whole) if rematched else offer:
            offers[offer.item.key] = kept
    cut_short = {at for at in old.cut_short if not whole and at not in findings}
    cut_short |= {at for at, found in findings.items() if found.cut_short}
    words = tuple(
        open_words(sentences.graph(at), findings[at]) if at in findings else old.open_words[at]
        for at in numbers
    )
    findings_kept = tuple(offers.values()), tuple(sorted(cut_short))
    sheet = Sheet(frame, version, sentences.spans, knowledge, words, *findings_kept)
    rows = rows_key(dossier.rows)
    listing = listing_of(sentences.work, sheet, dossier.settings, rows)
    stamp = sheet_stamp(epoch, dossier.prepared.stamp, rows)
    contents: dict[Cache, object] = {"suggestions": sheet, "listings": listing}
    bits = None
    if whole:
        bits = signatures.encoded(signatures.offered(graph, extractor.matcher) for graph in graphs)
        contents["signatures"] = bits
    stored = {(cache, dossier.id): (stamp, packed(value)) for cache, value in contents.items()}
    return Draft(dossier.id, stamp, sheet, listing, bits, stored)


def _offers(sentences: Sentences, at: int, findings: Findings) -> Iterator[Offer]:
    work = sentences.work
    supports: dict[str, dict[int, float]] = {}
    for suggestion in findings.suggestions:
        support = supports[suggestion.event.key] = {}
        own = [(match.pattern.id, match.distance.total) for match in suggestion.matches]
        below = [
            each
            for sub in suggestion.event.sub_events
            for each in supports.get(sub.key, {}).items()
        ]
        for pattern, distance in (*own, *below):
            support[pattern] = max(distance, support.get(pattern, 0.0))
        event = work.current(suggestion.event)
        item = replace(
            item_of(work.imported.id, work.text, event.key, event),
            confidence=round(float(suggestion.confidence), 5),
            sentence=at,
            patterns=tuple(support),
            distances=tuple(support.values()),
        )
        yield Offer(item, event)


def _carried_over(offer: Offer, sentences: Sentences, same_patterns: bool) -> Offer:
    """An earlier offer under the present entities and sentences."""
    work, was = sentences.work, offer.item
    event = work.current(offer.event)
    item = replace(
        item_of(was.document, work.text, event.key, event),
        status=was.status,
        reason=was.reason,
        confidence=was.confidence,
        sentence=sentences.at(was.offset),
    )
    if same_patterns:
        item = replace(item, patterns=was.patterns, distances=was.distances)
    return Offer(item, event)


def _left_behind(
    offer: Offer, sentences: Sentences, extractor: Extractor, whole: bool
) -> Offer | None:
    """What becomes of an offer that matching no longer gives. One whose basis was undone goes."""
    work, item = sentences.work, offer.item
    if item.key in work.events or overtaken(work, offer.event, ()):
        return offer
    if any(each.type not in sentences.settings.schema.types for each in offer.event.walk()):
        return None
    patterns = extractor.pattern_set.by_id
    given = (entity.id for entity in entities_in(offer.event) if entity.given)
    if any(id not in work.mentions.by_id for id in given):
        return None
    if any(id not in patterns or patterns[id].retired == UNDONE for id in item.patterns):
        return None
    if item.status is Status.WITHDRAWN:
        return offer
    reason = "Another reading of the sentence took its place."
    if whole:
        reason = "It is no longer found, since the patterns, their model or the entities changed."
    for id, distance in zip(item.patterns, item.distances, strict=True):
        if patterns[id].is_fixed:
            reason = f"It is no longer found, since pattern {id} or another was changed by hand."
        elif patterns[id].retired or distance > patterns[id].threshold:
            reason = why_withdrawn(id, RETIRED if patterns[id].retired else patterns[id].threshold)
    return Offer(replace(item, status=Status.WITHDRAWN, reason=reason), offer.event)
