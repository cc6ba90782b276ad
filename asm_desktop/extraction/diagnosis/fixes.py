"""Changes that bring a missing event or remove a wrong one. Each is tried before it is offered."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.diagnosis.causes import Cause, Diagnosis
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.patterns.induction import induce
from asm_desktop.patterns.merging import fresh_numbers
from asm_desktop.patterns.pattern import RULE, SWITCHED_OFF, Pattern, Source
from asm_desktop.syntax.graph import SentenceGraph, sentence_graph
from asm_desktop.syntax.parse import Sentence
from asm_desktop.syntax.repairing import unfolded


class Fix(NamedTuple):
    kind: str
    title: str
    patterns: tuple[Pattern, ...] = ()  # new ones, or in place of those with their ids
    cut: float | None = None
    document: str = ""
    sentence: Sentence | None = None  # one of that document's, repaired


def fixes_for_miss(
    inquiry: Inquiry, diagnosis: Diagnosis, document: str, sentence: Sentence
) -> list[Fix]:
    event, root = diagnosis.event, diagnosis.root
    fixes = []
    if root.cause in (Cause.DISTANCE, Cause.RETIRED):
        near = root.near[0]
        pattern = inquiry.reach.extractor.pattern_set.by_id[near.pattern.id]
        threshold = max(pattern.threshold, math.ceil(near.distance.total * 10) / 10)
        changed = replace(pattern, threshold=threshold, retired="", pinned=True)
        loosen = Fix("loosen", f"Loosen pattern {pattern.id} to {threshold:g}", (changed,))
        restore = Fix("restore", f"Bring pattern {pattern.id} back", (changed,))
        fixes.append(loosen if threshold > pattern.threshold else restore)
    fixes.append(rule_fix(inquiry, event, document, sentence))
    if (found := inquiry.best(event)) and found.confidence < inquiry.cut:
        cut = math.floor(found.confidence * 100) / 100
        fixes.append(Fix("cut", f"Lower the cut to {cut:.0%}", cut=cut))
    return [fix for fix in fixes if _shows(inquiry, fix, event)]


def fixes_for_mistake(inquiry: Inquiry, event: EventTree) -> list[Fix]:
    found, fixes = inquiry.best(event), []
    for match in found.matches if found else ():
        pattern = inquiry.reach.extractor.pattern_set.by_id[match.pattern.id]
        if distance := match.distance.total:
            changed = replace(pattern, threshold=float(math.ceil(distance) - 1), pinned=True)
            title = f"Tighten pattern {pattern.id} to {changed.threshold:g}"
            fixes.append(Fix("tighten", title, (changed,)))
        else:
            changed = replace(pattern, retired=SWITCHED_OFF)
            fixes.append(Fix("switch off", f"Switch pattern {pattern.id} off", (changed,)))
    if found and inquiry.cut and found.confidence < 0.9:
        cut = math.floor(found.confidence * 100 + 1) / 100
        fixes.append(Fix("cut", f"Raise the cut to {cut:.0%}", cut=cut))
    return [fix for fix in fixes if not _shows(inquiry, fix, event)]


def rule_fix(inquiry: Inquiry, event: EventTree, document: str, sentence: Sentence) -> Fix:
    """An exact rule for the event and for each missing sub-event, on a parse that allows them."""
    graph = inquiry.graph
    heads = {at for each in event.walk() for at in graph.nodes_in(each.trigger)[:1]}
    folded = sorted(heads - graph.linked)
    repaired = reduce(unfolded, folded, sentence)
    needed = [e for e in dict.fromkeys(event.walk()) if folded or not inquiry.shows(e, inner=True)]
    graph = _graph(inquiry, repaired) if folded else graph
    events = dict.fromkeys(e if folded else inquiry.grounded(e) for e in (*needed, event))
    rules = tuple(_rules(inquiry, graph, events, document))
    title = "a rule" if len(rules) == 1 else f"{len(rules)} rules"
    if not folded:
        return Fix("rule", f"Add {title} from this sentence", rules)
    title = f"Make “{graph.nodes[folded[0]].word}” a node of the parse, and add {title}"
    return Fix("repair", title, rules, None, document, repaired)


def _rules(
    inquiry: Inquiry, graph: SentenceGraph, events: Iterable[EventTree], document: str
) -> Iterator[Pattern]:
    pattern_set = inquiry.reach.extractor.pattern_set
    style = replace(
        pattern_set.style, shapes="unions", skipping="none", all_paths=False, whole_triggers=False
    )
    numbers = fresh_numbers(pattern_set)
    for each in events:
        source = Source(document, each.key, each.trigger.start)
        for pattern in islice(induce(graph, each, pattern_set.schema, style, source), 1):
            yield replace(pattern, id=next(numbers), threshold=0.0, origin=RULE, pinned=True)


def _graph(inquiry: Inquiry, sentence: Sentence) -> SentenceGraph:
    return sentence_graph(inquiry.likeness.text, sentence, inquiry.graph.entities)


def _shows(inquiry: Inquiry, fix: Fix, event: EventTree) -> bool:
    findings, cut = inquiry.findings, inquiry.cut if fix.cut is None else fix.cut
    if fix.patterns:
        graph = _graph(inquiry, fix.sentence) if fix.sentence else inquiry.graph
        findings = inquiry.after(fix.patterns, graph)
    shown = (each.event for each in findings.suggestions if each.confidence >= cut)
    return any(inquiry.likeness.fits(each, event) for each in shown)
