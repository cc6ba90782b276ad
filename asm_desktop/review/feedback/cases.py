"""The sentences in which a curator has decided something, and what they say about patterns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from asm_desktop.annotations.document import first_equivalents
from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.corpus import Example, article_of
from asm_desktop.matching.candidates import polarised
from asm_desktop.matching.events import event_nodes
from asm_desktop.matching.match import Settled
from asm_desktop.matching.matcher import Matcher, Matches
from asm_desktop.patterns.induction import filler_node, matched_fillers
from asm_desktop.patterns.pattern import TAUGHT, Pattern
from asm_desktop.review.feedback.doubts import Claim
from asm_desktop.review.items import Status
from asm_desktop.review.state.judged import Judged
from asm_desktop.review.state.rewriting import inner_events
from asm_desktop.review.state.sentences import Sentences

# Where the fault may lie elsewhere: in an undecided sub-event, or in one of several patterns.
_SHARED = 0.5

_Place = tuple[str, int | None, bool]  # a role, its node, and whether a sub-event sits there


class Case(NamedTuple):
    example: Example  # its `rejected` are only those that blame patterns
    numbers: Mapping[str, int]  # the row of the log that accepted each event, if one did
    rejections: Mapping[str, int]  # and that rejected each of the others


class _Outline(NamedTuple):
    type: str
    triggers: frozenset[int]
    places: frozenset[_Place]

    def includes(self, part: "_Outline") -> bool:
        fits = part.places <= self.places and bool(part.places) == bool(self.places)
        return fits and part.type == self.type and part.triggers <= self.triggers


def cases_of(sentences: Sentences) -> Iterator[tuple[int, Case]]:
    """Imported annotations teach nothing here, nor do verdicts that a learning run has used."""
    work, version = sentences.work, sentences.settings.version
    id = sentences.document.id
    if id in sentences.settings.held_out:
        return
    since = version.log_size if id in version.learned_from else 0
    complete = work.complete_types if work.completed_at > since else ()
    equivalents = first_equivalents(work.mentions.equivalences)
    open_questions = {
        sentences.at(each.event.trigger.start)
        for each in work.events.values()
        if each.status is Status.CONFLICT
    }
    for at in range(len(sentences.spans)) if complete else sorted(sentences.judged):
        judged = sentences.judged.get(at, {})
        numbers = {key: j.number for key, j in judged.items() if j.accepted and j.number > since}
        rejected = [j for j in judged.values() if j.number > since and _blames(j, judged)]
        types = frozenset(() if at in open_questions else complete)
        if numbers or rejected or types:
            events = {key: each.event for key, each in sorted(judged.items()) if each.accepted}
            wrong = tuple(sorted((j.event for j in rejected), key=lambda event: event.key))
            article, graph = article_of(sentences.document), sentences.graph(at)
            example = Example(id, article, graph, events, types, wrong, equivalents)
            yield at, Case(example, numbers, {j.event.key: j.number for j in rejected})


def _blames(judged: Judged, others: Mapping[str, Judged]) -> bool:
    below = (others.get(each.key) for each in inner_events(judged.event))
    at_fault = judged.rejected and judged.fault == "event"
    return at_fault and not any(each and each.rejected for each in below)


def claims_of(case: Case, matcher: Matcher, schema: Schema, ranked: bool) -> list[Claim]:
    """Loose patterns match nearly anything, so in a ranked set only the nearest one answers."""
    example = case.example
    events = (*example.events.values(), *example.rejected)
    nodes = event_nodes(example.graph, Settled(events))
    matches = matcher.matches(example.graph, nearest_only=ranked, event_nodes=nodes)
    verdicts = _verdicts(case, matches, schema, ranked)
    return [
        Claim(pattern.id, round(distance, 6), *verdicts[reading])
        for reading, pattern, distance in _rows(matches)
        if reading in verdicts
    ]


def _verdicts(
    case: Case, matches: Matches, schema: Schema, ranked: bool
) -> dict[int, tuple[float, float, int]]:
    """How right and how wrong each reading is, for those that the verdicts speak of."""
    example = case.example
    same = _equivalent_nodes(example)
    true = {key: _outline(e, example, schema, same) for key, e in example.events.items()}
    event_words = {node for outline in true.values() for node in outline.triggers}
    verdicts: dict[int, tuple[float, float, int]] = {}
    # A ranked set's model learns from complete documents, once it has seen a taught pattern.
    unranked = {at for at, p, _ in _rows(matches) if p.origin == TAUGHT and not p.threshold}
    unexcused: dict[int, _Outline] = {}
    for at, reading in enumerate(matches.readings):
        if reading.type not in schema.types:
            continue
        name = polarised(example.graph, reading, schema)
        places = frozenset(
            (p.role, same.get(p.node, p.node), p.takes_event) for p in reading.places
        )
        part = _Outline(name, frozenset([reading.trigger]), places)
        holders = [key for key, outline in true.items() if outline.includes(part)]
        if any(key in case.numbers for key in holders):
            verdicts[at] = 1.0, 0.0, 0
        elif not holders:
            unexcused[at] = part
            grounded = all(p.node in event_words for p in reading.places if p.takes_event)
            if name in example.complete_types and grounded and (not ranked or at in unranked):
                verdicts[at] = 0.0, 1.0, 0
    for event in example.rejected:
        outline = _outline(event, example, schema, same)
        parts = {at: part for at, part in unexcused.items() if outline.includes(part)}
        whole = [at for at, part in parts.items() if part.places == outline.places]
        sure = all(each.key in example.events for each in event.sub_events)
        weight = 1.0 if sure and (whole or len(parts) == 1) else _SHARED
        for at in whole or _weakest(list(parts), matches):
            verdicts[at] = max(
                verdicts.get(at, (0.0, 0.0, 0)), (0.0, weight, case.rejections[event.key])
            )
    return verdicts


def _weakest(readings: Sequence[int], matches: Matches) -> list[int]:
    """Of the parts that made a wrong event, the one whose best match is least to be trusted."""
    supports = defaultdict(list)
    for reading, pattern, distance in _rows(matches):
        supports[reading].append((distance, -pattern.precision, pattern.id))
    return sorted(readings, key=lambda reading: min(supports[reading]))[-1:]


def _rows(matches: Matches) -> Iterator[tuple[int, Pattern, float]]:
    columns = matches.reading_numbers.tolist(), matches.patterns, matches.distances.tolist()
    return zip(*columns, strict=True)


def _outline(
    event: EventTree, example: Example, schema: Schema, same: Mapping[int, int]
) -> _Outline:
    graph = example.graph
    event_type = schema.types.get(event.type)
    places = set()
    for filler in matched_fillers(event, event_type) if event_type else ():
        node = filler_node(graph, filler)
        places.add((filler.role, node and same.get(node, node), filler.event is not None))
    return _Outline(event.type, frozenset(graph.nodes_in(event.trigger)), frozenset(places))


def _equivalent_nodes(example: Example) -> dict[int, int]:
    firsts: dict[str, int] = {}
    return {
        node: firsts.setdefault(example.equivalents[id], node)
        for id, node in sorted(example.graph.entity_nodes.items(), key=lambda each: each[1])
        if id in example.equivalents
    }
