"""Arguments that are not given as entities, such as sites and locations.

One model picks a site's head word, and another the words around it that belong to it.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.trees import EventTree
from asm_desktop.learning.ranked.arcs import Arc
from asm_desktop.learning.ranked.cues import link_cues, word_cues
from asm_desktop.learning.ranked.frames import SITE, site_can_stand
from asm_desktop.learning.ranked.linear import Bag, Rows, Table
from asm_desktop.learning.ranked.numbers import salt
from asm_desktop.learning.ranked.sentence import Sentence

_HEAD_TAGS = {"NN", "JJ", "CD"}
_MOST_HOPS = 3
_MOST_BEFORE, _MOST_AFTER = 5, 4


class Site(NamedTuple):
    host: Arc  # the argument that it lies on or belongs to
    role: str
    entity_type: str
    node: int


def possible_sites(
    sentence: Sentence, arcs: Sequence[Arc], schema: Schema, lone_sites: Collection[str]
) -> list[Site]:
    event_type = schema.types[arcs[0].type]
    filled = {arc.role for arc in arcs}
    kinds = [
        (role.name, entity_type)
        for role in event_type.roles
        if role.name not in filled
        and (role.name != SITE or site_can_stand(event_type, filled, lone_sites))
        for entity_type in role.entity_types
        if entity_type in schema.found_entity_types
    ]
    return [
        Site(host, *kind, node)
        for host in (arcs if kinds else ())
        if not host.takes_event
        for node, tag in enumerate(sentence.tags)
        if tag in _HEAD_TAGS and node != host.trigger and _is_near(sentence, host, node)
        for kind in kinds
    ]


def _is_near(sentence: Sentence, host: Arc, node: int) -> bool:
    hops = min(sentence.hops(host.node, node), sentence.hops(host.trigger, node))
    return hops <= _MOST_HOPS or abs(node - host.node) <= 2


def annotated_span(sentence: Sentence, site: Site, events: Sequence[EventTree]) -> Span | None:
    """The span of this site in any of the events, which differ in their sites alone."""
    host = site.host.entity.id if site.host.entity else ""
    for event in events:
        for filler in event.fillers:
            if (
                filler.role == site.role
                and filler.entity is not None
                and filler.entity.type == site.entity_type
                and filler.part_of in ("", host)
                and _head(sentence, filler.span) == site.node
            ):
                return filler.span
    return None


def _head(sentence: Sentence, span: Span) -> int | None:
    return next((n for n in sentence.graph.nodes_in(span) if sentence.tags[n] in _HEAD_TAGS), None)


def describe_sites(sentence: Sentence, sites: Sequence[Site]) -> Table:
    rows = Rows(6)

    @cache
    def word(at: int) -> Bag:
        spelling = sentence.graph.nodes[at].word
        own = (f"pre {spelling[:3].lower()}", f"form {_form(spelling)}", "bias")
        return rows.bag([*word_cues(sentence, at), *own])

    @cache
    def link(start: int, end: int) -> Bag:
        outline, details = link_cues(sentence, start, end, briefly=True)
        return rows.bag(outline + details)

    for host, role, entity_type, node in sites:
        rows.add(
            (word(node), salt(role, entity_type)),
            (word(node), salt(role, host.type, host.role)),
            (link(host.node, node), salt("host", role, host.role)),
            (link(host.trigger, node), salt("trigger", role)),
            (link(host.trigger, node), salt(role, sentence.stems[host.trigger])),
            (link(host.trigger, host.node), salt("event", role, host.role)),
        )
    return rows.table()


def possible_spans(sentence: Sentence, node: int) -> tuple[list[Span], Table]:
    nodes, rows, spans = sentence.graph.nodes, Rows(1), []

    def form(at: int) -> str:
        return _form(nodes[at].word) if 0 <= at < len(nodes) else "|"

    def edge(side: str, at: int, beyond: int) -> list[str]:
        reach, head = at - node, sentence.words[node]
        joined = 0 <= beyond < len(nodes) and (
            nodes[min(at, beyond)].span.end == nodes[max(at, beyond)].span.start
        )
        cues = [f"reach {reach}", f"head {head} {reach}", f"forms {form(node)} {reach}"]
        for name, word in (("in", at), ("out", beyond)):
            path = sentence.path(node, word) if 0 <= word < len(nodes) else "|"
            cues += (f"{name} w {sentence.word(word)}", f"{name} p {path}")
            cues += (f"{name} t {sentence.tag(word)} {bool(reach)}", f"{name} f {form(word)}")
        cues.append(f"gap {form(at)} {joined} {form(beyond)}")
        return [f"{side} {cue}" for cue in cues]

    ends = range(node, min(len(nodes), node + _MOST_AFTER + 1))
    rights = {last: edge("right", last, last + 1) for last in ends}
    for first in range(max(0, node - _MOST_BEFORE), node + 1):
        left = edge("left", first, first - 1)
        for last, right in rights.items():
            inside = sentence.words[first : last + 1]
            whole = [f"open {inside.count('(') - inside.count(')')}", f"all {inside}"]
            whole += [f"has {word}" for at, word in enumerate(inside, first) if at != node]
            spans.append(Span(nodes[first].span.start, nodes[last].span.end))
            rows.add((rows.bag(left + right + whole), 0))
    return spans, rows.table()


def _form(word: str) -> str:
    kinds = [
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word
    ]
    return "".join(dict.fromkeys(kinds))
