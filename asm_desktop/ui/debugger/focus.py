"""What the debugger's tabs share: the sentence and event in question."""

from PySide6.QtCore import QObject, Signal

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.trees import EventTree
from asm_desktop.extraction.diagnosis.survey import Paper
from asm_desktop.review.debugging.debugger import Inspection
from asm_desktop.review.debugging.papers import TYPED
from asm_desktop.review.notices import Changed
from asm_desktop.review.sheets import sentence_at
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.latest import Latest


class Focus(QObject):
    moved = Signal()  # the paper, the sentence or the event is another
    inspected = Signal()  # and `inspection` has caught up
    tab_wanted = Signal(str)
    pattern_wanted = Signal(object)  # a Pattern to open in the editor

    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._debugger = desk, desk.session.debugger
        self._latest = Latest(desk, quiet=True)
        self.document = ""
        self.paper: Paper | None = None  # None until the document is parsed
        self.offset = 0
        self.asked: EventTree | None = None
        self.inspection: Inspection | None = None

    @property
    def spans(self) -> list[Span]:
        sentences = self.paper.parse.sentences if self.paper else ()
        return [Span(each[0].start, each[-1].end) for each in sentences]

    @property
    def number(self) -> int:
        return sentence_at([span.start for span in self.spans], self.offset)

    def visit(self, document: str, event: EventTree | None = None, offset: int = 0) -> None:
        self.document = document
        self.show(self._debugger.paper(document), event, offset)

    def show(self, paper: Paper | None, event: EventTree | None = None, offset: int = 0) -> None:
        self.paper = paper if paper and paper.parse.sentences else None
        self.document = paper.document.id if paper else self.document
        self.asked, self.offset = event, event.trigger.start if event else offset
        self.inspection = None
        self.moved.emit()
        self._latest.drop()
        if (shown := self.paper) and self._desk.session.setup.pattern_set:
            number = self.number
            self._latest.ask(
                lambda: self._debugger.inspection_job(shown, number, event), self._take
            )

    def step(self, sentences: int) -> None:
        """On into the neighbouring document, at either end."""
        spans, ids = self.spans, [row.id for row in self._desk.session.queue.documents()]
        if 0 <= self.number + sentences < len(spans):
            self.show(self.paper, offset=spans[self.number + sentences].start)
        elif self.document in ids and 0 <= (at := ids.index(self.document) + sentences) < len(ids):
            self.visit(ids[at], offset=0 if sentences > 0 else 10**9)

    def follow(self, change: Changed) -> None:
        if change.setup or self.document in change.documents:
            paper = self.paper if self.document == TYPED else self._debugger.paper(self.document)
            self.show(paper, self.asked, self.offset)

    def _take(self, inspection: Inspection) -> None:
        self.inspection = inspection
        self.asked = inspection.answer.listed.event if inspection.answer else None
        self.inspected.emit()
        self._desk.commands.refresh()
