"""The debugger on ge11/devel, with patterns from ge11/train: causes, fixes and speed.

Give pattern files to spare the learning; otherwise a plain and a ranked set are learned. The
100,000 sentences are the development set over and over, under new ids. Copies share the memory of
what was found before the edit, but a preview matches and ranks each copy anew. Times are CPU times.
"""

import argparse
import gc
import random
import time
from collections import Counter, defaultdict
from dataclasses import replace as changed
from functools import partial

import numpy as np
from msgspec.structs import replace

from asm_desktop.annotations.linking import without_events
from asm_desktop.cli.console import progress
from asm_desktop.common.progress import silent
from asm_desktop.extraction.diagnosis.causes import Cause
from asm_desktop.extraction.diagnosis.evaluation import Examiner
from asm_desktop.extraction.diagnosis.fixes import Fix, fixes_for_miss
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.previews import changed_events, preview
from asm_desktop.extraction.diagnosis.reach import Reach
from asm_desktop.extraction.diagnosis.survey import Paper, Survey
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.extraction.pipeline import predicted
from asm_desktop.learning.methods import learn
from asm_desktop.learning.recipe import METHODS
from asm_desktop.patterns.files import load_patterns
from asm_desktop.patterns.pattern import SWITCHED_OFF
from asm_desktop.review.debugging.catalogue import ORDERS, Wish, catalogue
from asm_desktop.scoring.score import judge
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.repairing import repaired
from tests.benchmarks.corpora import corpus, finish, schema

MISSES, SENTENCES, EDITS, FULL_SCANS = 200, 100_000, 100, 4


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def causes(examiner, cut):
    evaluation = examiner.evaluate(cut)
    counts = Counter((each.line.right, each.diagnosis.cause) for each in evaluation.errors)
    for (missed, cause), count in counts.most_common():
        print(f"{count:6} {'missed' if missed else 'wrong '}  {cause}")
    total = evaluation.scores.total
    counted = total.gold - total.matched_gold + total.answer - total.matched_answer
    vague = sum(each.diagnosis.cause is Cause.DETAIL for each in evaluation.errors)
    text = f"{len(evaluation.errors):,} errors have a cause ({vague} only a differing span); "
    text += f"the official table counts {counted:,}"
    return evaluation.errors, (text, len(evaluation.errors) >= counted)


def is_found(extractor, paper, fix, event, cut):
    """By the official scorer, on the whole document."""
    parse = repaired(paper.parse, [fix.sentence]) if fix.sentence else paper.parse
    graphs = [g for g in sentence_graphs(paper.document, parse) if g.nodes_in(event.trigger)]
    findings = extractor.with_patterns(fix.patterns).suggest(graphs)
    answer = predicted(paper.gold, findings, cut if fix.cut is None else fix.cut)
    return any(paper.events[id] == event for id in judge(paper.gold, answer, "ge11").found)


def fixes(examiner, errors, cut):
    survey = examiner.survey
    misses = [e for e in errors if e.line.right and e.diagnosis.cause is not Cause.OTHER_SENTENCE]
    reach = Reach(Extractor(survey.extractor.pattern_set))
    openings, times, fixed, by_kind = [], [], 0, defaultdict(list)
    for line, _ in random.Random(0).sample(misses, MISSES):
        sentence = next(
            s for s in survey.papers[line.document] if s.span.overlaps(line.event.trigger)
        )
        paper = sentence.paper

        # The window runs the engine once, to list the sentence's events, and then takes questions.
        inquiry, seconds = timed(partial(Inquiry, reach, sentence.graph(), paper.likeness, cut))
        openings.append(seconds)

        def answer(line=line, sentence=sentence, inquiry=inquiry):
            diagnosis = inquiry.why_not(line.event)
            return fixes_for_miss(inquiry, diagnosis, line.document, sentence.tokens)

        offered, seconds = timed(answer)
        times.append(seconds)
        works = [is_found(reach.extractor, paper, fix, line.event, cut) for fix in offered]
        fixed += bool(works) and all(works)
        for fix, worked in zip(offered, works, strict=True):
            by_kind[fix.kind].append((worked, fix))
    print("   fix  offered  worked  false positives added elsewhere (median, mean)  right gained")
    for kind, own in by_kind.items():
        previews = {fix: preview(examiner, fix, cut) for fix in {fix for _, fix in own}}
        gained = [Counter(line.right for line in previews[fix].gained) for _, fix in own]
        wrong, right = ([each[verdict] for each in gained] for verdict in (False, True))
        print(
            f"{kind:>8} {len(own):6} {sum(worked for worked, _ in own):7} "
            f"{np.median(wrong):10.0f} {np.mean(wrong):8.1f} {np.mean(right):36.1f}"
        )
    slow, slowest = 1000 * np.percentile(openings, 95), 1000 * max(openings)
    print(f"Opening a sentence first: {slow:.0f} ms (95th), {slowest:.0f} at most")
    slow, slowest = 1000 * np.percentile(times, 95), 1000 * max(times)
    return [
        (f"every offered fix works for {fixed} of {MISSES} misses; target 95%", fixed >= 190),
        (
            f"why not, with fixes: {slow:.0f} ms (95th), {slowest:.0f} at most; target 200",
            slowest <= 200,
        ),
    ]


def edits(pattern_set):
    """In turn, the kinds of edit that the window offers."""
    chooser = random.Random(0)
    patterns = chooser.sample([each for each in pattern_set.active if each.edges], EDITS)
    for at, pattern in enumerate(patterns):
        first, *rest = pattern.edges
        label = chooser.choice(
            [e.label for p in patterns for e in p.edges if e.label != first.label]
        )
        edited = (
            replace(pattern, retired=SWITCHED_OFF),
            replace(pattern, threshold=pattern.threshold + 3),
            replace(pattern, threshold=pattern.threshold / 2),
            replace(pattern, edges=(first._replace(label=label), *rest), right=1, wrong=0),
            replace(pattern, edges=(first._replace(label=f"{first.label}|{label}"), *rest)),
        )[at % 5]
        yield Fix("edit", "", (edited,))


def equals_full_scan(survey, fix):
    """Down to every confidence, since few edits of a ranked set move an event across the cut."""
    edited = Extractor(survey.extractor.pattern_set.with_patterns(fix.patterns))
    revisited = dict(changed_events(survey, fix, 0.0, silent))
    return all(
        [(each.event, each.confidence) for each in edited.find(sentence.graph()).suggestions]
        == revisited.get(sentence, survey.outcome(sentence).events)
        for sentence in survey.sentences()
    )


def previews(examiner, cut, full_scans):
    survey = examiner.survey
    fixes = list(edits(survey.extractor.pattern_set))
    results = [preview(examiner, fix, cut) for fix in fixes]
    busiest = sorted(fixes, key=lambda fix: -len(list(changed_events(survey, fix, cut, silent))))
    equal = sum(equals_full_scan(survey, fix) for fix in busiest[:full_scans])

    originals = [own for own in survey.papers.values() if own]
    size, copies = sum(map(len, originals)), 0
    while size < SENTENCES:
        own = originals[copies % len(originals)]
        document = replace(own[0].paper.document, id=f"copy {copies}")
        survey.put(changed(own[0].paper, document=document, gold=document))
        for copy, sentence in zip(survey.papers[document.id], own, strict=True):
            copy.outcome = survey.outcome(sentence)
        size, copies = size + len(own), copies + 1
    examiner.total(cut)
    gc.freeze()
    times = [timed(lambda fix=fix: preview(examiner, fix, cut))[1] for fix in fixes]
    gc.unfreeze()
    median, slow = np.percentile(times, [50, 95])
    changing = sum(bool(each.gained or each.lost) for each in results)
    print(
        f"Of {EDITS} edits, {changing} change an event; {sum(t <= 1 for t in times)} take under 1 s"
    )
    return [
        (f"{equal} of the {full_scans} busiest previews equal a full scan", equal == full_scans),
        (
            f"preview over {size:,} sentences: {median:.2f} s, {slow:.2f} s (95th); target 1",
            slow <= 1,
        ),
    ]


def measured(pattern_set, full_scans):
    print(f"\n{pattern_set.method}: {len(pattern_set.active):,} patterns")
    survey = Survey(pattern_set)
    for document, parse in corpus("ge11/devel"):
        survey.put(Paper(without_events(document), parse, document))
    examiner, cut = Examiner(survey), survey.extractor.default_cut
    _, seconds = timed(lambda: examiner.total(cut))
    print(f"Finding the events before any edit: {seconds:.1f} s")
    many = (pattern_set.patterns * 50)[:50_000]
    wishes = [Wish(order=order) for order in ORDERS] + [Wish("express support>2")]
    slowest = max(timed(lambda wish=wish: catalogue(many, wish))[1] for wish in wishes)
    print(f"Sorting or filtering {len(many):,} patterns: {1000 * slowest:.0f} ms at most")
    gc.freeze()  # as the window does, once the patterns are loaded
    errors, explained = causes(examiner, cut)
    targets = [explained, *fixes(examiner, errors, cut), *previews(examiner, cut, full_scans)]
    return [(f"{pattern_set.method}: {text}", met) for text, met in targets]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="pattern files learned from ge11/train")
    parser.add_argument("--full-scans", type=int, default=FULL_SCANS)
    options = parser.parse_args()
    with progress() as report:
        sets = [load_patterns(path) for path in options.patterns] or [
            learn(corpus("ge11/train"), schema("ge11"), METHODS[name], report)
            for name in ("asm", "ranked")
        ]
    finish(*(target for each in sets for target in measured(each, options.full_scans)))


if __name__ == "__main__":
    main()
