"""What the engine did with one sentence, noted on request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from asm_desktop.matching.candidates import Candidates
from asm_desktop.matching.match import Findings
from asm_desktop.matching.matcher import Matches

# A type on a trigger node, a role on another node, and whether a sub-event sits there.
Link = tuple[str, int, str, int, bool]


@dataclass
class Trace:
    matches: Matches | None = None  # each reading's nearest pattern
    # By matching alone: every event that was built, and those to which each would yield.
    candidates: Candidates | None = None
    overruled_by: Sequence[Sequence[int]] = ()
    # By ranking: the chance of each argument that was weighed; 0 if it missed the shortlist.
    links: Mapping[Link, float] | None = None
    before_rules: Findings = field(default_factory=Findings)
