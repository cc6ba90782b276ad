"""Frames: a trigger with a full set of arguments, in which a sub-event is still just a word."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod, sqrt
from typing import NamedTuple

from asm_desktop.annotations.schema import EventType, Role, Schema
from asm_desktop.learning.ranked.arcs import Arc, Trigger
from asm_desktop.learning.ranked.cues import link_cues
from asm_desktop.learning.ranked.linear import Rows, Table
from asm_desktop.learning.ranked.numbers import Floats, floats, log_odds, salt
from asm_desktop.learning.ranked.sentence import THEME, Sentence, family, traits

FRAME_COLUMNS = 42
SITE = "Site"  # it lies on a Theme

_LEAST_ARC = 0.012
_LEAST_FRAME = 0.006
_MOST_FRAMES = 300  # on one trigger
_MOST_IN_A_ROLE = 4


@dataclass(slots=True, eq=False)
class Frame:
    type: str
    trigger: int
    arcs: tuple[Arc, ...]  # the likeliest first; never empty, as "no arguments" is an arc too
    guess: float  # from its arcs alone
    chance: float = 0.0

    @property
    def arguments(self) -> list[Arc]:
        return [arc for arc in self.arcs if arc.role]


class Sheet(NamedTuple):
    """What a linear model and then a forest are shown. The first column is the first guess."""

    table: Table
    rows: Floats


def build_frames(
    sentence: Sentence, arcs: Sequence[Arc], schema: Schema, lone_sites: Collection[str]
) -> tuple[list[Frame], bool]:
    """The likely frames, and whether a cap left some out."""
    frames, cut_short = [], False
    for (name, trigger), own in _by_trigger(arcs).items():
        event_type = schema.types[name]
        groups: list[tuple[Arc, ...]] = [()]
        for role in event_type.roles:
            if not role.takes_events and set(role.entity_types) <= set(schema.found_entity_types):
                continue  # sites are added later
            choices, capped = _choices(sentence, [a for a in own if a.role == role.name], role)
            groups = [
                group + choice
                for group in groups
                for choice in choices
                if not any(one.member[1] == other.member[1] for one in group for other in choice)
                and _joint(group + choice) >= _LEAST_FRAME
            ]
            cut_short |= capped or len(groups) > _MOST_FRAMES
            groups = sorted(groups, key=_joint, reverse=True)[:_MOST_FRAMES]
        ways = {arc: (arc.role, sentence.branch(trigger, arc.node)) for arc in own}
        for group in groups:
            roles = {arc.role for arc in group}
            if SITE in roles and not site_can_stand(event_type, roles, lone_sites):
                continue
            members = sorted(group or (a for a in own if not a.role), key=lambda a: -a.chance)
            guess = _guess(members, ways, event_type) if members else 0
            if guess >= _LEAST_FRAME:
                frames.append(Frame(name, trigger, tuple(members), guess))
    return frames, cut_short


def site_can_stand(event_type: EventType, roles: Collection[str], lone: Collection[str]) -> bool:
    return THEME in roles or event_type.name in lone or event_type.role(THEME) is None


def _by_trigger(arcs: Sequence[Arc]) -> dict[Trigger, list[Arc]]:
    grouped = defaultdict(list)
    for arc in sorted(arcs, key=lambda each: -each.chance):
        if arc.chance >= _LEAST_ARC:
            grouped[arc.type, arc.trigger].append(arc)
    return grouped


def _choices(sentence: Sentence, arcs: list[Arc], role: Role) -> tuple[list[tuple[Arc, ...]], bool]:
    choices: list[tuple[Arc, ...]] = [] if role.required else [()]
    level: list[tuple[Arc, ...]] = [(arc,) for arc in arcs]
    capped = False
    for size in range(2, _MOST_IN_A_ROLE + 2):
        capped |= len(level) > _MOST_FRAMES
        level = sorted(level, key=_joint, reverse=True)[:_MOST_FRAMES]
        choices += level
        if not role.repeats or size > _MOST_IN_A_ROLE:
            break
        # Larger groups are rare, and long lists of names would give very many of them.
        pool = arcs if size == 2 else [arc for arc in arcs[:6] if arc.chance > 0.2]
        level = [
            group
            for group in combinations(pool, size)
            if _joint(group) >= _LEAST_FRAME and _are_distinct(sentence, group)
        ]
    return choices, capped


def _are_distinct(sentence: Sentence, arcs: Sequence[Arc]) -> bool:
    names = {sentence.aliases.get(a.entity.id, a.entity.id) if a.entity else a.node for a in arcs}
    return len(names) == len({arc.node for arc in arcs}) == len(arcs)


def _joint(arcs: Sequence[Arc]) -> float:
    """Each arc's chance holds the doubt about their one trigger, which must count only once."""
    if not arcs:
        return 1.0
    trigger = sqrt(max(arc.chance for arc in arcs))
    return prod(arc.chance for arc in arcs) / trigger ** (len(arcs) - 1)


def _guess(arcs: Sequence[Arc], ways: dict[Arc, tuple[str, str]], event_type: EventType) -> float:
    """`ways` has the role and branch of every arc on the trigger, the likeliest first."""
    taken = {ways[arc] for arc in arcs}
    roles, nodes = {arc.role for arc in arcs}, {arc.node for arc in arcs if arc.role}
    closed = {"", *roles} - {role.name for role in event_type.roles if role.repeats}
    missed = []
    for arc, way in ways.items():
        if way not in taken and arc.role not in closed and arc.node not in nodes:
            closed.add(arc.role)
            missed.append(arc.chance / next(iter(ways)).chance ** 0.5)
    alternatives = 0.25 ** (len(arcs) - len(taken))
    return _joint(arcs) * alternatives * prod(1 - 0.9 * chance for chance in missed)


def describe_frames(
    sentence: Sentence, frames: Sequence[Frame], arcs: Sequence[Arc], schema: Schema
) -> Sheet:
    leaving, arriving, rivals = defaultdict(list), defaultdict(list), defaultdict(list)
    links: defaultdict[tuple[int, int], float] = defaultdict(float)
    for arc in arcs:
        leaving[arc.trigger].append(arc)
        arriving[arc.node].append(arc)
        links[arc.trigger, arc.node] = max(links[arc.trigger, arc.node], arc.chance)
    for frame in frames:
        rivals[frame.trigger].append(frame)

    def best(arcs: list[Arc]) -> float:
        return max([arc.chance for arc in arcs], default=0.0)

    cues, rows = Rows(3), []
    for frame in frames:
        event_type, at = schema.types[frame.type], frame.trigger
        bag = cues.bag(_cues(sentence, frame, leaving[at]))
        stem = sentence.stems[at]
        cues.add((bag, salt(frame.type)), (bag, salt(family(event_type))), (bag, salt(stem)))
        first, last = frame.arcs[0], frame.arcs[-1]
        roles, nodes = {a.role for a in frame.arcs}, {a.node for a in frame.arguments}
        branches = {sentence.branch(at, node) for node in nodes}
        left = [a for a in leaving[at] if a.type == frame.type and a not in frame.arcs]
        peers = [a for a in left if a.role in roles]
        others = [f for f in rivals[at] if f is not frame]
        paired = first is not last
        row = [
            log_odds(frame.guess),
            _joint(frame.arcs),
            len(frame.arguments),
            len(roles),
            len(branches),
            *traits(event_type),
            best([a for a in left if a.role and a.role not in roles and a.node not in nodes]),
            best([a for a in left if a.role not in roles and a.node in nodes]),
            best([a for a in peers if sentence.branch(at, a.node) in branches]),
            best([a for a in peers if sentence.branch(at, a.node) not in branches]),
            best([a for a in left if not a.role]),
            sum(a.chance for a in peers),
            best([a for a in leaving[at] if a.type != frame.type]),
            best([a for a in arriving[at] if a.takes_event]),
            frame.guess - max([f.guess for f in others], default=0),
            frame.guess - max([f.guess for f in others if first in f.arcs], default=0),
            frame.guess - max([f.guess for f in others if last in f.arcs], default=0),
            sentence.hops(first.node, last.node),
            abs(first.node - last.node),
            (first.node < at) != (last.node < at),
            paired * max(links[first.node, last.node], links[last.node, first.node]),
            paired * best([a for a in arriving[last.node] if _also(a, at, first.node, links)]),
            sentence.tags[at] == "VB",
        ]
        for arc in (first, last):
            row += (
                arc.chance,
                arc.distance,
                arc.takes_event,
                arc.role == THEME,
                sentence.hops(at, arc.node),
                arc.node - at,
                best(leaving[arc.node]),
                best([a for a in arriving[arc.node] if a.trigger != at]),
            )
        rows.append(row)
    return Sheet(cues.table(), floats(rows).reshape(len(rows), FRAME_COLUMNS - 1))


def _also(arc: Arc, trigger: int, node: int, links: dict[tuple[int, int], float]) -> bool:
    """Whether the arc's trigger is another word that probably has `node` as an argument."""
    return arc.trigger != trigger and links.get((arc.trigger, node), 0) > 0.3


def _cues(sentence: Sentence, frame: Frame, on_word: Sequence[Arc]) -> list[str]:
    at = frame.trigger
    arcs = sorted(frame.arguments, key=lambda arc: (arc.role, arc.node))
    shape = " ".join(arc.role + "*" * arc.takes_event for arc in arcs)
    roles = " ".join(arc.role for arc in arcs)
    paths = [sentence.path(at, arc.node) for arc in arcs]
    branches = [sentence.branch(at, arc.node) for arc in arcs]
    cues = [
        f"shape {shape}",
        f"kinds {roles} {[arc.entity.type if arc.entity else '' for arc in arcs]}",
        f"tag {roles} {sentence.graph.nodes[at].tag}",
        f"paths {roles} {paths}",
        f"branches {roles} {branches}",
        f"sides {roles} {[arc.node < at for arc in arcs]}",
    ]
    cues += [f"edge {roles} {label}" for label, _ in sentence.steps[at] if label not in branches]
    for arc in on_word:
        if arc.type == frame.type and arc.chance > 0.15 and arc not in frame.arcs:
            cues.append(f"without {roles} {branches} {arc.role} {sentence.branch(at, arc.node)}")
    for one, other in combinations(arcs[:3], 2):
        outline, details = link_cues(sentence, one.node, other.node)
        between = (cue for cue in details if cue.startswith(("raw", "in ", "e ", "names")))
        cues += [f"{one.role} {other.role} {cue}" for cue in (*outline[:4], outline[6], *between)]
    return list(dict.fromkeys(cues))
