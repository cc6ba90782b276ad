"""Find where a set's patterns match a sentence."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from asm_desktop.common.right_of_way import give_way, giving_way
from asm_desktop.matching import kernel
from asm_desktop.matching.encoding import Adjacency, adjacency, pattern_record
from asm_desktop.matching.kernel import Floats, Ints
from asm_desktop.matching.match import Distance, Match, Place, Reading
from asm_desktop.patterns.criteria import Criterion, Key
from asm_desktop.patterns.pattern import TRIGGER, Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.graph import Node, SentenceGraph
from asm_desktop.syntax.words import tagged_lemma


@dataclass(frozen=True)
class Matches:
    """One sentence's matches, a row each. Rows become objects only on request."""

    rules: Criterion
    tried: Sequence[Pattern]
    rows: Ints
    scores: Floats
    cut_short: bool

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Match:
        tried, _, *words = self.rows[row].tolist()
        pattern = self.tried[tried]
        mapping = tuple(None if at == kernel.SKIPPED else at for at in words[: len(pattern.nodes)])
        return Match(pattern, mapping, Distance(*self.scores[row, 1:].tolist()))

    @property
    def patterns(self) -> list[Pattern]:
        return [self.tried[at] for at in self.rows[:, 0].tolist()]

    @property
    def distances(self) -> Floats:
        return self.scores[:, 0]

    @property
    def reading_numbers(self) -> Ints:
        """For each row, its place in `readings`."""
        return self.rows[:, 1]

    @cached_property
    def readings(self) -> list[Reading]:
        _, firsts = np.unique(self.reading_numbers, return_index=True)
        readings = []
        for tried, _, *words in self.rows[firsts].tolist():
            pattern = self.tried[tried]
            places = tuple(
                Place(slot.role, words[slot.node], not slot.entity, self.rules.slot_type(slot))
                for slot in pattern.slots
            )
            readings.append(Reading(pattern.type, words[TRIGGER], places))
        return readings


class Encoded(NamedTuple):
    """A sentence as the kernel reads it. It suits any patterns with the same triggers."""

    keys: Ints  # what its nodes offer, sorted
    nodes: Ints
    links: Adjacency


class _Group:
    """The patterns of one trigger, encoded when a sentence first needs them."""

    def __init__(self, patterns: Iterable[Pattern], rules: Criterion) -> None:
        give_way()
        # Among equally near patterns the first wins, so put the best attested first.
        self.patterns = sorted(patterns, key=lambda each: (-each.precision, each.id))
        self.thresholds = np.array([pattern.threshold for pattern in self.patterns], np.float64)
        self.widest = max(len(pattern.nodes) for pattern in self.patterns)
        self._rules = rules

    @cached_property
    def code(self) -> Ints:
        return np.concatenate([pattern_record(p, self._rules) for p in giving_way(self.patterns)])


class Matcher:
    """Patterns indexed by trigger. It never changes, so threads may share it."""

    def __init__(self, pattern_set: PatternSet) -> None:
        self._style = pattern_set.style
        self._neighbours = pattern_set.neighbours
        self._weights = np.array(astuple(self._style.weights), np.float64)
        self.rules = self._style.rules
        self._groups = {
            key: _Group(own, self.rules) for key, own in self._keyed(pattern_set.active).items()
        }

    def changed(self, before: Iterable[Pattern], after: Iterable[Pattern]) -> "Matcher":
        """A matcher with `after` in place of `before`, which shares the triggers left alone."""
        gone, come = self._keyed(before), self._keyed(after)
        matcher = copy(self)
        matcher._groups = dict(self._groups)
        for key in gone.keys() | come.keys():
            ids = {pattern.id for pattern in gone[key] + come[key]}
            old = matcher._groups.pop(key).patterns if key in self._groups else []
            kept = [each for each in old if each.id not in ids]
            kept += [each for each in come[key] if not each.retired]
            if kept:
                matcher._groups[key] = _Group(kept, self.rules)
        return matcher

    def trigger_keys(self, graph: SentenceGraph) -> set[Key]:
        """A pattern can match the sentence only if `rules.trigger_key(pattern)` is among these."""
        return {key for node in graph.nodes for key in self.node_trigger_keys(node)}

    def matches(
        self, graph: SentenceGraph, *, nearest_only: bool = False, event_nodes: Collection[int] = ()
    ) -> Matches:
        """Each pattern's best mapping for each reading, or only each reading's nearest pattern.

        A sub-event slot takes a word that some pattern has as its trigger, or one of `event_nodes`.
        """
        give_way()
        groups, offers = self._offers(graph, event_nodes)
        if not groups:
            return Matches(self.rules, (), np.empty((0, 2), np.int64), np.empty((0, 5)), False)
        search = self._search(groups.values(), nearest_only)
        return search(self._encoded(graph, offers))

    def knows(self, trigger: Key) -> bool:
        return trigger in self._groups

    def encode(self, graph: SentenceGraph) -> Encoded:
        return self._encoded(graph, self._offers(graph, ())[1])

    def scanner(self, pattern: Pattern) -> Callable[[Encoded], Matches]:
        """Matches one pattern, in the set or not, against many sentences at little cost each."""
        return self._search([_Group(pattern.variants, self.rules)], nearest_only=True)

    def trigger_scanner(self, triggers: Iterable[Key]) -> Callable[[Encoded], Matches]:
        """The same for all the patterns of these triggers."""
        return self._search([self._groups[key] for key in triggers], nearest_only=True)

    def _offers(
        self, graph: SentenceGraph, event_nodes: Collection[int]
    ) -> tuple[dict[Key, _Group], set[tuple[int, int]]]:
        groups: dict[Key, _Group] = {}
        offers: set[tuple[int, int]] = set()
        for at, node in enumerate(graph.nodes):
            keys = self.node_trigger_keys(node)
            triggered = {key: self._groups[key] for key in keys if key in self._groups}
            groups |= triggered
            if triggered or at in event_nodes:
                keys.append(self.rules.sub_event_key(node))
            for variant in self._variants(node, self._style.similar == "all"):
                keys += self.rules.other_keys(variant)
            offers.update([(hash(key), at) for key in keys])
        return groups, offers

    def _encoded(self, graph: SentenceGraph, offers: set[tuple[int, int]]) -> Encoded:
        keys, nodes = np.ascontiguousarray(np.array(sorted(offers), np.int64).T)
        return Encoded(keys, nodes, adjacency(len(graph.nodes), graph.edges, self.rules.labels))

    def _search(
        self, groups: Collection[_Group], nearest_only: bool
    ) -> Callable[[Encoded], Matches]:
        tried = list(chain.from_iterable(group.patterns for group in groups))
        code = np.concatenate([group.code for group in groups])
        thresholds = np.concatenate([group.thresholds for group in groups])
        widest = max(group.widest for group in groups)
        search = partial(
            kernel.search, code, thresholds, widest, self._weights, self.rules.exact, nearest_only
        )
        return lambda own: Matches(self.rules, tried, *search(own.keys, own.nodes, *own.links))

    def _keyed(self, patterns: Iterable[Pattern]) -> defaultdict[Key, list[Pattern]]:
        keyed = defaultdict(list)
        for pattern in (variant for each in giving_way(patterns) for variant in each.variants):
            keyed[self.rules.trigger_key(pattern)].append(pattern)
        return keyed

    def node_trigger_keys(self, node: Node) -> list[Key]:
        variants = self._variants(node, self._style.similar != "none")
        return [key for variant in variants for key in self.rules.trigger_keys(variant)]

    def _variants(self, node: Node, similar: bool) -> list[Node]:
        if not similar or node.entities:
            return [node]
        lemmas = self._neighbours.get(tagged_lemma(node.lemma, node.tag), ())
        return [node, *(node._replace(word=lemma, lemma=lemma) for lemma in lemmas)]
