"""A sentence's events by matching alone, as the papers extract them."""

from collections.abc import Collection, Iterator
from math import prod

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.matching.candidates import build_candidates, polarised
from asm_desktop.matching.match import Findings, Match, Reason, Settled, Suggestion
from asm_desktop.matching.matcher import Matcher
from asm_desktop.matching.selection import Selection
from asm_desktop.matching.trace import Trace
from asm_desktop.patterns.induction import filler_node
from asm_desktop.syntax.graph import SentenceGraph


def find_events(
    graph: SentenceGraph,
    matcher: Matcher,
    schema: Schema,
    settled: Settled,
    trace: Trace | None = None,
    clean_up: bool = True,
) -> Findings:
    matches = matcher.matches(graph, nearest_only=True, event_nodes=event_nodes(graph, settled))
    if trace:
        trace.matches = matches
    if not len(matches):
        return Findings(cut_short=matches.cut_short)
    candidates = build_candidates(graph, matches.readings, schema, settled.accepted)
    numbers = range(len(candidates.events))
    rejected = {
        n for n in numbers if settled.rejected and candidates.tree(n).key in settled.rejected
    }
    selection = Selection(candidates, schema)
    if not clean_up:
        selection.overruled_by = [[] for _ in numbers]
    standing = selection.standing([1] * len(matches), 1, rejected)
    if trace:
        trace.candidates, trace.overruled_by = candidates, selection.overruled_by
    distances = matches.distances.tolist()  # a row for each reading, in their order
    confidences = [1.0] * len(numbers)
    suggestions = []
    for at, event in enumerate(candidates.events):
        if standing[at] and not event.accepted:
            nearest = min(event.derivations, key=lambda d: (max(distances[r] for r in d), len(d)))
            support = tuple(matches[reading] for reading in nearest)
            inner = prod(confidences[sub_event] for sub_event in event.sub_events)
            confidences[at] = inner * min(match.pattern.precision for match in support)
            suggestions.append(Suggestion(candidates.tree(at), confidences[at], support))
    return Findings(tuple(suggestions), matches.cut_short or candidates.cut_short)


def with_rules(
    findings: Findings,
    graph: SentenceGraph,
    rules: Matcher,
    schema: Schema,
    settled: Settled,
    cut: float,
) -> Findings:
    """Add whatever the rules match, at or above the cut, on top of the events that are there."""
    shown = {each.event.key: each for each in findings.suggestions if each.confidence >= cut}
    standing = (*settled.accepted, *(each.event for each in shown.values()))
    trace = Trace()
    ruled = find_events(graph, rules, schema, settled._replace(accepted=standing), trace, False)
    for each in (*_confirmed(trace, shown), *ruled.suggestions):
        inner = (shown[sub.key].confidence for sub in each.event.sub_events if sub.key in shown)
        confidence = min([cut + (1 - cut) * each.confidence, *inner])
        if each.event.key not in shown or shown[each.event.key].confidence < confidence:
            reasons = (Reason("It matches a rule, which nothing overrules", 1.0),)
            shown[each.event.key] = Suggestion(each.event, confidence, each.matches, reasons)
    doubtful = (each for each in findings.suggestions if each.event.key not in shown)
    suggestions = (*shown.values(), *doubtful) if trace.candidates else findings.suggestions
    return Findings(suggestions, findings.cut_short or ruled.cut_short)


def _confirmed(trace: Trace, shown: Collection[str]) -> Iterator[Suggestion]:
    """The events that were there already, and that a rule matches too."""
    for candidate in trace.candidates.events if trace.candidates else ():
        readings = max(candidate.derivations, key=len)
        if trace.matches and readings and candidate.accepted and candidate.accepted.key in shown:
            support = tuple(trace.matches[reading] for reading in readings)
            sureness = min(match.pattern.precision for match in support)
            yield Suggestion(candidate.accepted, sureness, support)


def event_nodes(graph: SentenceGraph, settled: Settled) -> set[int]:
    """Where accepted events have their triggers."""
    events = (event for accepted in settled.accepted for event in accepted.walk())
    return {node for event in events for node in graph.nodes_in(event.trigger)[:1]}


def supporters(
    graph: SentenceGraph, matcher: Matcher, schema: Schema, event: EventTree
) -> list[Match]:
    """Every match that claims the event or a part of it, nearest first."""
    matches = matcher.matches(graph, event_nodes=event_nodes(graph, Settled((event,))))
    trigger = graph.nodes_in(event.trigger)[:1]
    places = {(f.role, filler_node(graph, f), f.event is not None) for f in event.fillers}
    claims = [
        [reading.trigger] == trigger
        and reading.type in schema.types
        and event.type in (reading.type, polarised(graph, reading, schema))
        and {place[:3] for place in reading.places} <= places
        for reading in matches.readings
    ]
    rows = (row for row, reading in enumerate(matches.reading_numbers.tolist()) if claims[reading])
    return sorted((matches[row] for row in rows), key=lambda match: match.distance.total)
