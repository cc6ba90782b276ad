"""Algorithm 2: retire patterns to minimise empirical risk."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asm_desktop.common.progress import Report, Step
from asm_desktop.learning.corpus import fold_numbers
from asm_desktop.learning.margins import Margins, Weighed
from asm_desktop.learning.outcomes import f_score, sentence_outcomes
from asm_desktop.learning.pruning import retire
from asm_desktop.learning.table import MatchTable
from asm_desktop.matching.kernel import Floats
from asm_desktop.patterns.pattern_set import PatternSet

PENALTIES = (0.0, 0.5, 1.0, 3.0, 6.0)
# At 1, as in the paper, a pattern must be right half of the time, while F gains from a third.
MISS_WEIGHTS = (1.0, 2.0)
_FOLDS = 4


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
    margins = Margins(sentence_outcomes(table, report), len(redundancy))
    removed = _eliminate(margins, redundancy, risk, true_events, report)
    reason = f"The risk optimiser (λ = {risk.penalty:g}) found that it costs more than it finds"
    return retire(pattern_set, dict.fromkeys(removed, reason))


def _eliminate(
    margins: Margins,
    redundancy: Floats,
    risk: _Risk,
    true_events: int,
    report: Report,
) -> set[int]:
    """Greedy backward elimination: always remove the pattern whose going lowers the risk most."""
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
    """Prune without each quarter of the articles and what it taught, and score on that quarter.

    The choices lie so close together that a single quarter would pick among them by chance.
    """
    folds = np.array(fold_numbers(table.examples, _FOLDS, seed))
    right, wrong = np.zeros((2, len(choices)), int)
    done = 0

    def report_choice(step: Step) -> None:
        report(Step("Choosing λ", done, _FOLDS * len(choices)))

    for held_out in (folds == fold for fold in range(_FOLDS)):
        teachers = {e.document for e, out in zip(table.examples, held_out, strict=True) if not out}
        sources = (own.sources for own in pattern_set.patterns)
        taught = np.array([any(each.document in teachers for each in own) for own in sources], bool)
        outcomes = sentence_outcomes(table.only(taught[table.rows["pattern"]]), report_choice)
        training = [each for each in outcomes if not held_out[each.sentence]]
        testing = [each for each in outcomes if held_out[each.sentence]]
        weighed: Weighed = {}
        for at, risk in enumerate(choices):
            margins = Margins(training, len(redundancy), weighed)
            removed = _eliminate(margins, redundancy * taught, risk, 0, report_choice)
            for each in testing:
                tally = each.tally([not removed.issuperset(own) for own in each.supporters], 1)
                right[at] += len(tally.right)
                wrong[at] += len(tally.wrong)
            done += 1
    true_events = sum(truth.true_events for truth in table.truths)
    scores = [f_score(hits, slips, true_events) for hits, slips in zip(right, wrong, strict=True)]
    return choices[int(np.argmax(scores))]
