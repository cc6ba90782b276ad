"""Algorithm 2: retire patterns to minimise empirical risk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asm_desktop.common.progress import Report, Step
from asm_desktop.learning.corpus import held_out_quarter
from asm_desktop.learning.margins import Margins
from asm_desktop.learning.outcomes import SentenceOutcomes, f_score, sentence_outcomes
from asm_desktop.learning.pruning import retire
from asm_desktop.learning.table import MatchTable
from asm_desktop.matching.kernel import Floats
from asm_desktop.patterns.pattern_set import PatternSet

PENALTIES = (0.0, 0.5, 1.0, 3.0, 6.0)
# At 1, as in the paper, a pattern must be right half of the time, while F gains from a third.
MISS_WEIGHTS = (1.0, 2.0)


class _Risk(NamedTuple):
    """False positives + miss_weight × misses + penalty × the patterns' share of context nodes."""

    penalty: float
    miss_weight: float


def prune_by_risk(
    pattern_set: PatternSet,
    table: MatchTable,
    report: Report,
    seed: int = 0,
    penalty: float | None = None,
) -> PatternSet:
    table = table.within(pattern_set)
    redundancy = np.array([len(p.context) / len(p.nodes) for p in pattern_set.patterns])
    penalties = PENALTIES if penalty is None else (penalty,)
    choices = [_Risk(each, weight) for weight in MISS_WEIGHTS for each in penalties]
    risk = _best_on_held_out(choices, pattern_set, table, redundancy, seed, report)
    true_events = sum(truth.true_events for truth in table.truths)
    removed = _eliminate(sentence_outcomes(table, report), redundancy, risk, true_events, report)
    reason = f"The risk optimiser (λ = {risk.penalty:g}) found that it costs more than it finds"
    return retire(pattern_set, dict.fromkeys(removed, reason))


def _eliminate(
    outcomes: Sequence[SentenceOutcomes],
    redundancy: Floats,
    risk: _Risk,
    true_events: int,
    report: Report,
) -> set[int]:
    """Greedy backward elimination: always remove the pattern whose going lowers the risk most."""
    margins = Margins(outcomes, len(redundancy))
    costs = risk.penalty * redundancy
    errors_saved = np.array([-risk.miss_weight, 1.0, risk.miss_weight, -1.0])
    while len(costs):
        if len(margins.removed) % 20 == 0:
            errors = margins.wrong + risk.miss_weight * (true_events - margins.right)
            report(Step("Minimising risk", len(margins.removed), 0, float(errors + costs.sum())))
        gains = margins.effects @ errors_saved + costs
        best = int(gains.argmax())
        if gains[best] <= 0:
            break
        margins.remove([best])
        costs[best] = 0
    return margins.removed


def _best_on_held_out(
    choices: Sequence[_Risk],
    pattern_set: PatternSet,
    table: MatchTable,
    redundancy: Floats,
    seed: int,
    report: Report,
) -> _Risk:
    """Prune without a quarter of the articles and what they taught, and score on that quarter."""
    held_out = np.array(held_out_quarter(table.examples, seed), bool)
    teachers = {e.document for e, out in zip(table.examples, held_out, strict=True) if not out}
    taught = np.array(
        [any(each.document in teachers for each in own.sources) for own in pattern_set.patterns],
        bool,
    )
    outcomes = sentence_outcomes(table.only(taught[table.rows["pattern"]]), report)
    training = [each for each in outcomes if not held_out[each.sentence]]
    testing = [each for each in outcomes if held_out[each.sentence]]
    true_events = sum(t.true_events for t, out in zip(table.truths, held_out, strict=True) if out)
    scores: list[float] = []

    def report_choice(step: Step) -> None:
        report(Step("Choosing λ", len(scores), len(choices)))

    for risk in choices:
        removed = _eliminate(training, redundancy * taught, risk, 0, report_choice)
        tallies = [
            each.tally([not removed.issuperset(own) for own in each.supporters], 1)
            for each in testing
        ]
        right, wrong = sum(len(t.right) for t in tallies), sum(len(t.wrong) for t in tallies)
        scores.append(f_score(right, wrong, true_events))
    return choices[int(np.argmax(scores))]
