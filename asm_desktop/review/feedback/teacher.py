"""What the verdicts teach. It depends on which verdicts are live, not on how they came and went."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.common.right_of_way import giving_way
from asm_desktop.matching.matcher import Matcher
from asm_desktop.patterns.criteria import Key
from asm_desktop.patterns.induction import induce
from asm_desktop.patterns.isomorphism import shape
from asm_desktop.patterns.merging import FIRST_TAUGHT
from asm_desktop.patterns.pattern import RULE, TAUGHT, Pattern, Source
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project.store import digest
from asm_desktop.review.feedback.cases import Case, cases_of, claims_of
from asm_desktop.review.feedback.doubts import Claim, Doubt, doubt_of, narrowed
from asm_desktop.review.feedback.signatures import needed, offered
from asm_desktop.review.state.sentences import Sentences

# A taught pattern's number comes from its content, so that undoing one renumbers no other.
_NUMBERS = 9_000_000

_Shape = tuple[str, int]


@dataclass(frozen=True)
class Lessons:
    taught: Mapping[int, Pattern] = field(default_factory=dict)
    sources: Mapping[int, list[Source]] = field(default_factory=dict)
    claims: Mapping[int, list[Claim]] = field(default_factory=dict)
    doubts: Mapping[int, Doubt] = field(default_factory=dict)

    def record(self, pattern: int) -> tuple[int, int]:
        """How many of its matches were accepted and rejected here."""
        claims = self.claims.get(pattern, ())
        return sum(claim.right > 0 for claim in claims), sum(claim.wrong > 0 for claim in claims)

    def overrides(self, base: PatternSet, ranked: bool) -> dict[int, Pattern]:
        """The patterns to match with, where they differ from the base set's.

        A ranked set keeps its thresholds, since a more distant pattern would only take over each
        match. There the nearest pattern's limit is applied to the suggestions instead.
        """
        patterns = dict(self.taught)
        for id, doubt in () if ranked else self.doubts.items():
            if doubt.limit is not None:
                patterns[id] = narrowed(patterns.get(id) or base.by_id[id], doubt)
        return patterns

    def applied_to(self, base: PatternSet) -> PatternSet:
        """The set with everything taught, to save or to learn on from."""
        patterns = []
        for id in dict.fromkeys((*self.taught, *self.claims)):
            pattern = self.taught.get(id) or base.by_id[id]
            right, wrong = self.record(id)
            right += base.by_id[id].right if id in base.by_id else 0
            sources = (*pattern.sources, *self.sources.get(id, ()))
            pattern = replace(pattern, right=right, wrong=pattern.wrong + wrong, sources=sources)
            patterns.append(narrowed(pattern, self.doubts.get(id)))
        return base.with_patterns(patterns)


class _Induced(NamedTuple):
    order: tuple[int, str, str]
    shape: _Shape
    pattern: Pattern
    source: Source


@dataclass
class _Studied:
    stamp: str
    case: Case
    signature: int
    induced: list[_Induced]
    claims: list[Claim] | None = None


class Teacher:
    """It keeps what it worked out for each sentence, and belongs to one thread at a time."""

    def __init__(self, base: PatternSet, matcher: Matcher, ranked: bool) -> None:
        self._base = base
        self._ranked = ranked
        self.matcher = matcher  # with the taught patterns, and no threshold tightened
        self._taught: dict[int, Pattern] = {}
        self._studied: dict[str, dict[int, _Studied]] = {}
        self._by_trigger: defaultdict[Key, list[Pattern]] = defaultdict(list)
        self._shapes: dict[Key, dict[_Shape, Pattern]] = {}
        for pattern in giving_way(base.patterns):
            self._by_trigger[matcher.rules.trigger_key(pattern)].append(pattern)

    @property
    def cases(self) -> list[Case]:
        return [studied.case for studied in self._all()]

    def knows_trigger(self, pattern: Pattern) -> bool:
        own = self._by_trigger.get(self.matcher.rules.trigger_key(pattern), ())
        return any(not each.retired and each.origin != RULE for each in own)

    def study(self, sentences: Sentences, frame: str) -> None:
        """Take in a document's verdicts. `frame` changes whenever its graphs do."""
        earlier = self._studied.pop(sentences.document.id, {})
        studied = {}
        for at, case in cases_of(sentences):
            example = case.example
            about = example.events, example.rejected, sorted(example.complete_types)
            stamp = digest(frame, case.numbers, case.rejections, about, example.equivalents)
            if at in earlier and earlier[at].stamp == stamp:
                studied[at] = earlier[at]
            else:
                signature = offered(example.graph, self.matcher)
                studied[at] = _Studied(stamp, case, signature, list(self._induced(case)))
        if studied:
            self._studied[sentences.document.id] = studied

    def forget(self, document: str) -> None:
        self._studied.pop(document, None)

    def lessons(self, loosened: Collection[int] = (), absorbed: int = 0) -> Lessons:
        """In a ranked set a taught pattern matches exactly until a model refresh loosens it.

        Rejected approximate matches up to the row `absorbed` are left to the model that has learned
        from them. No accepted match ever balances them, as it is credited to its own exact pattern.
        """
        taught, sources = self.taught()
        if self._ranked:
            taught |= {
                id: replace(p, threshold=0.0) for id, p in taught.items() if id not in loosened
            }
        before = [each for id, each in self._taught.items() if taught.get(id) != each]
        after = [each for id, each in taught.items() if self._taught.get(id) != each]
        self.matcher = self.matcher.changed(before, after)
        self._taught = taught
        needs = {needed(pattern, self._base.style) for pattern in (*before, *after)}
        claims = defaultdict(list)
        for each in giving_way(self._all()):
            if each.claims is None or any(each.signature & need == need for need in needs):
                each.claims = claims_of(each.case, self.matcher, self._base.schema, self._ranked)
            for claim in each.claims:
                claims[claim.pattern].append(claim)
        doubts = {}
        for id, every in giving_way(claims.items()):
            own = [c for c in every if not (c.distance and 0 < c.number <= absorbed)]
            if any(claim.wrong for claim in own):
                # A taught pattern's own sources are among its claims.
                prior = self._base.by_id.get(id) or replace(taught[id], right=0)
                if not prior.is_fixed and (doubt := doubt_of(prior, own)):
                    doubts[id] = doubt
        return Lessons(taught, sources, claims, doubts)

    def _all(self) -> Iterator[_Studied]:
        for _, studied in sorted(self._studied.items()):
            yield from studied.values()

    def taught(self) -> tuple[dict[int, Pattern], dict[int, list[Source]]]:
        """The first pattern of each new shape, and the events that gave each."""
        taught: dict[int, Pattern] = {}
        numbers: dict[_Shape, int] = {}
        sources = defaultdict(list)
        induced = (each for studied in self._all() for each in studied.induced)
        for _, form, pattern, source in giving_way(sorted(induced, key=lambda e: e.order)):
            if form not in numbers:
                id = pattern.id
                revived = self._known(pattern).get(form) is not None
                while not revived and (id in taught or id in self._base.by_id):
                    id += 1
                taught[id] = replace(pattern, id=id)
                numbers[form] = id
            sources[numbers[form]].append(source)
        return taught, sources

    def _induced(self, case: Case) -> Iterator[_Induced]:
        """The accepted events' patterns, where the base set has none in use like them."""
        example, base = case.example, self._base
        for key, number in case.numbers.items():
            source = example.source(key)
            seen = set()
            for pattern in induce(
                example.graph, example.events[key], base.schema, base.style, source
            ):
                form = shape(pattern, self.matcher.rules)
                known = self._known(pattern).get(form)
                if form in seen or (known and (known.is_fixed or not known.retired)):
                    continue
                seen.add(form)
                if known:
                    pattern = replace(known, retired="", threshold=0.0, origin=TAUGHT)
                else:
                    content = digest(pattern.type, pattern.nodes, pattern.edges, pattern.slots)
                    id = FIRST_TAUGHT + int(content, 16) % _NUMBERS
                    pattern = replace(pattern, id=id, origin=TAUGHT, sources=())
                yield _Induced((number, example.document, key), form, pattern, source)

    def _known(self, pattern: Pattern) -> dict[_Shape, Pattern]:
        rules = self.matcher.rules
        trigger = rules.trigger_key(pattern)
        if trigger not in self._shapes:
            in_use_last = sorted(self._by_trigger.get(trigger, ()), key=lambda p: not p.retired)
            self._shapes[trigger] = {shape(each, rules): each for each in in_use_last}
        return self._shapes[trigger]
