"""The sentences of a survey in which changing one pattern can change an event."""

from msgspec.structs import replace

from asm_desktop.extraction.diagnosis.bars import Bars, claims
from asm_desktop.extraction.diagnosis.survey import Survey, Surveyed
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.matching.kernel import TOLERANCE
from asm_desktop.matching.matcher import Encoded
from asm_desktop.patterns.pattern import RULE, TAUGHT, Pattern


class Effect:
    def __init__(self, survey: Survey, new: Pattern, after: Extractor) -> None:
        self._survey, before = survey, survey.extractor
        old = before.pattern_set.by_id.get(new.id)
        versions = [each for each in (old, new) if each and not each.retired]
        keys = survey.keys(versions)
        self.sentences = survey.with_keys(keys)  # those that hold its trigger
        # When a word becomes a trigger or stops being one, any pattern's sub-event slot notices.
        pairs = (before.matcher, after.matcher), (before.proposer, after.proposer)
        flipped = {key for key in keys for a, b in pairs if a.knows(key) != b.knows(key)}
        self._flipped = set(survey.with_keys(flipped))
        if len(versions) == 2 and set(had := _variants(versions[0])) < set(has := _variants(new)):
            # It only gains alternatives, which are as good as patterns of their own.
            versions, old = [each for each in has if each not in had], None
        self._old = old
        self._forceful = any(each.origin in (RULE, TAUGHT) for each in versions)
        self._retuned = len(versions) == 2 and len(set(map(_but_threshold, versions))) == 1
        least = min((each.threshold for each in versions), default=0.0)
        self._floor = least + TOLERANCE if self._retuned else -1.0
        self._scans = [
            (each, before.matcher.scanner(each))
            for each in versions
            if each.threshold > self._floor
        ]
        is_ranked = after.pattern_set.style.is_ranked
        self._bearing = before.bearing
        # Ranking a sentence costs far more than trying all the patterns of one trigger.
        shared = [key for key in keys - flipped if before.proposer.knows(key)]
        self._rivals = (
            [each.proposer.trigger_scanner(shared) for each in (before, after)]
            if is_ranked and shared and not self._forceful
            else []
        )

    def reaches(self, sentence: Surveyed) -> bool:
        known = self._survey.outcome(sentence)
        if known.cut_short or sentence in self._flipped:
            return True
        encoded = self._survey.encoded(sentence)
        return self._comes_near(encoded, known.bars) and self._is_noticed(encoded, known.bars)

    def _comes_near(self, sentence: Encoded, bars: Bars) -> bool:
        holds = self._old is not None and self._old.id in bars.holders
        if holds and not self._retuned:
            return True
        for pattern, scan in self._scans:
            always = self._forceful or pattern is self._old
            if pattern is self._old and not (holds or self._forceful):
                continue
            for reading, _, distance, _ in claims(scan(sentence)):
                if distance > self._floor and (always or distance <= bars.of(reading)):
                    return True
        return False

    def _is_noticed(self, sentence: Encoded, bars: Bars) -> bool:
        """Often another pattern is just as near, and the model can't tell the two apart."""
        if not self._rivals:
            return True
        was, now = (
            {each.reading: each for each in claims(scan(sentence))} for scan in self._rivals
        )
        for reading in was.keys() | now.keys():
            own = [each[reading] for each in (was, now) if reading in each]
            if len(own) == 2 and own[0].distance == own[1].distance:
                first, second = own[0].pattern, own[1].pattern
                if first is second or self._bearing(first) == self._bearing(second):
                    continue
            if min(each.distance for each in own) <= bars.of(reading):
                return True
        return False


def _variants(pattern: Pattern) -> list[Pattern]:
    return replace(pattern, pinned=False, note="").variants


def _but_threshold(pattern: Pattern) -> Pattern:
    return replace(pattern, threshold=0.0, pinned=False, note="")
