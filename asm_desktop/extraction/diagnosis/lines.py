"""An event or a match in its sentence, as a line of a concordance."""

import re
from typing import NamedTuple

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.diagnosis.survey import Surveyed


class Line(NamedTuple):
    document: str
    event: EventTree
    before: str
    trigger: str
    after: str
    remark: str
    right: bool | None = None  # None where nobody has said


def line_of(sentence: Surveyed, event: EventTree, remark: str, right: bool | None) -> Line:
    document, whole, trigger = sentence.paper.document, sentence.span, event.trigger
    parts = Span(whole.start, trigger.start), trigger, Span(trigger.end, whole.end)
    before, word, after = (re.sub(r"\s+", " ", part.of(document.text)) for part in parts)
    return Line(document.id, event, before, word, after, remark, right)
