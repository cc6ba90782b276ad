"""One pattern as text and as a graph, with its matches and what a change to it would do."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTabWidget, QTextEdit, QWidget

from asm_desktop.extraction.diagnosis.concordance import Concordance
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.survey import Paper
from asm_desktop.patterns.notation import WIDEST, NotationError, read_pattern, write_pattern
from asm_desktop.patterns.pattern import SWITCHED_OFF, Pattern, labels_of
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.review.debugging.answers import tried
from asm_desktop.review.debugging.catalogue import ORIGINS, record_of
from asm_desktop.ui.actions.commands import KeyButton
from asm_desktop.ui.debugger.evidence import NO_SOURCES
from asm_desktop.ui.debugger.focus import Focus
from asm_desktop.ui.debugger.plots import DistancePlot
from asm_desktop.ui.debugger.previewing import PreviewPanel, apply_fix
from asm_desktop.ui.debugger.reshaping import PatternGraph
from asm_desktop.ui.debugger.rows import line_list
from asm_desktop.ui.debugger.saving import save_graphs
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.latest import Latest
from asm_desktop.ui.look.controls import (
    STRETCH,
    Line,
    button,
    column,
    field,
    label,
    named,
    panel,
    plain_tip,
    row,
    shared,
)
from asm_desktop.ui.look.theme import colour, em, font, tint

_AT_REST = 300  # ms
_BEYOND = 6  # how far past its threshold a pattern's matches are plotted
_LEGEND = "*trigger · word|other · optional? · <Protein> · [Theme Protein] · [Cause event]"


class PatternEditor(QWidget):
    def __init__(self, desk: Desk, focus: Focus) -> None:
        super().__init__()
        self._desk, self._debugger = desk, desk.session.debugger
        self.opened: Pattern | None = None  # as it is in the set, or as it was first drafted
        self.draft: Pattern | None = None  # None while the text has an error
        self._is_new = False
        self._tried: Paper | None = None
        self._matching, self._sourcing, self._parsing = (Latest(desk, at > 0) for at in range(3))
        self.title, self.record = label(kind="heading"), Line(kind="muted")
        self.in_use, self.pinned = QCheckBox("In use"), QCheckBox("Pinned")
        self.pinned.setToolTip(plain_tip("No optimiser, learning run or rejection changes it."))
        self.notation = named("The pattern as text", QPlainTextEdit(tabChangesFocus=True))
        lettering = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        lettering.setPointSizeF(font().pointSizeF())
        self.notation.setFont(lettering)
        self.complaint, self._legend = label(kind="caution", wrap=True), Line(_LEGEND, "small")
        self.note = field("Note", hint="A note on this pattern")
        self.sentence = field(
            "Test sentence", hint="Type a test sentence, with [entities] in brackets"
        )
        self.verdict = Line(kind="small")
        self.graph, self.plot = PatternGraph(), DistancePlot()
        self.matches = line_list("Matches", focus, "It matches nothing in the project.")
        self.preview = PreviewPanel(desk, focus)
        self.sources = line_list("Learned from", focus, NO_SOURCES)
        self.tabs = named("Matches and preview", QTabWidget())
        for title, each in (
            ("Matches", self.matches),
            ("Preview", self.preview),
            ("Learned from", self.sources),
        ):
            self.tabs.addTab(each, title)
        self._revert = button("Revert", self._revert_change)
        copy = button("Copy as a rule", self._copy, "link")
        apply = KeyButton.of(desk.commands, "apply_pattern", "Apply", "primary")
        top = row(self.title, 10, self.in_use, self.pinned, copy, STRETCH, self._revert, apply)
        words = column(
            self.notation,
            self.complaint,
            self._legend,
            self.note,
            self.sentence,
            self.verdict,
            gap=4,
        )
        upper = column(
            top, self.record, shared(row(words, self.graph), 6, 5), gap=4, margins=(14, 10, 10, 6)
        )
        lower = shared(row(self.plot, self.tabs, gap=14, margins=(14, 8, 6, 8)), 1, 2)
        cards = panel(upper, "card"), panel(lower, "card")
        cards[0].setFixedHeight(em(21))
        self.setLayout(column(*cards))
        self._soon = QTimer(self, singleShot=True, interval=_AT_REST)
        self._soon.timeout.connect(self._look_up)
        self._typing = QTimer(self, singleShot=True, interval=_AT_REST)
        self._typing.timeout.connect(self._parse)
        for signal in (
            self.notation.textChanged,
            self.note.textEdited,
            self.in_use.clicked,
            self.pinned.clicked,
        ):
            signal.connect(self._read)
        self.sentence.textEdited.connect(lambda: self._typing.start())
        self.graph.reshaped.connect(self._write)
        self.plot.dragged.connect(self._set_threshold)
        desk.loose_ends["A change to a pattern has not been applied."] = lambda: self.is_changed
        desk.bind({"apply_pattern": self._apply}, lambda: self.isVisible() and self.fix)
        desk.bind({"save_graph": partial(save_graphs, desk, [self.graph])}, self.isVisible)

    @property
    def is_changed(self) -> bool:
        return self.draft != self.opened

    @property
    def fix(self) -> Fix | None:
        """The change that Apply would make."""
        if self.draft is None or self.draft == (own := self._patterns.by_id.get(self.draft.id)):
            return None
        if own and self._is_new:  # another rule has taken its number meanwhile
            return self._debugger.edit(self._debugger.as_rule(self.draft), "Add a rule")
        return self._debugger.edit(
            self.draft, f"{'Edit' if own else 'Add'} pattern {self.draft.id}"
        )

    def open(self, pattern: Pattern) -> None:
        own = self._patterns.by_id.get(pattern.id)
        self.opened, self.draft, self._is_new = own or pattern, None, own is None
        self.title.setText(f"Pattern {pattern.id}" if own else "New rule")
        self.record.setText(
            self._about(own) if own else "A rule's matches stand, whatever the model says."
        )
        self.in_use.setChecked(not pattern.retired)
        self.pinned.setChecked(pattern.pinned)
        self.note.setText(pattern.note)
        self.matches.show_rows([])
        self._write(pattern)
        self._sourcing.ask(lambda: self._debugger.sources_job(pattern), self.sources.show_rows)

    @property
    def _patterns(self) -> PatternSet:
        patterns = self._desk.session.setup.pattern_set
        assert patterns is not None
        return patterns

    def _about(self, pattern: Pattern) -> str:
        record = f"{ORIGINS.get(pattern.origin, pattern.origin)}; {record_of(pattern)}."
        why = (
            f" {pattern.retired}. {self._debugger.last_change(pattern.id)}"
            if pattern.retired
            else ""
        )
        return record + why

    def _write(self, pattern: Pattern) -> None:
        self.notation.setPlainText(write_pattern(pattern, self._patterns))

    def _set_threshold(self, threshold: float) -> None:
        if self.draft:
            self._write(replace(self.draft, threshold=threshold))

    def _read(self) -> None:
        opened, was, text = self.opened, self.draft, self.notation.toPlainText()
        assert opened is not None
        try:
            read = read_pattern(text, self._patterns, opened)
        except NotationError as error:
            self.draft = None
            self._complain(error)
        else:
            retired = "" if self.in_use.isChecked() else opened.retired or SWITCHED_OFF
            # What a person has changed, they will want to keep.
            if replace(read, retired=retired and opened.retired) != opened and was in (
                opened,
                None,
            ):
                self.pinned.setChecked(True)
            self.draft = replace(
                read, retired=retired, pinned=self.pinned.isChecked(), note=self.note.text()
            )
            self._complain(None)
            self.graph.show_pattern(self.draft)
            self.plot.line.setValue(self.draft.threshold)
            self._show_tried()
        self._revert.setEnabled(self.is_changed)
        self.preview.preview(None)
        self._soon.start()
        self._desk.commands.refresh()

    def _complain(self, error: NotationError | None) -> None:
        complaint = str(error or "") or self._misspelling()
        self.complaint.setText(complaint)
        self.complaint.setVisible(bool(complaint))
        self._legend.setVisible(not complaint)
        marks = []
        if error:
            text, mark = self.notation.toPlainText(), QTextEdit.ExtraSelection()
            start, end = (
                len(text[:at].encode("utf-16-le")) // 2 for at in (error.start, error.end)
            )
            cursor, look = self.notation.textCursor(), QTextCharFormat()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            look.setBackground(tint("bad", 0.18))
            look.setUnderlineColor(colour("bad"))
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark.cursor, mark.format = cursor, look
            marks.append(mark)
        self.notation.setExtraSelections(marks)

    def _misspelling(self) -> str:
        own = (
            name for edge in (self.draft.edges if self.draft else ()) for name in labels_of(edge)
        )
        for name in own:
            edges = (edge for pattern in self._patterns.patterns for edge in pattern.edges)
            if not any(name in labels_of(edge) for edge in edges):
                return f"No other pattern has a link “{name}”. Is it spelt as the parser does?"
        return ""

    def _look_up(self) -> None:
        if (draft := self.draft) is None:
            return
        up_to, fix = min(WIDEST, max(draft.threshold, 6) + _BEYOND), self.fix
        self._matching.ask(
            lambda: self._debugger.concordance_job(draft, up_to),
            partial(self._show_matches, draft, up_to),
        )
        self.preview.preview(fix)
        self.tabs.setCurrentIndex(1 if fix else self.tabs.currentIndex() & 2)

    def _show_matches(self, pattern: Pattern, up_to: float, found: Concordance) -> None:
        self.plot.show_hits(found.hits, up_to)
        lines = [
            hit.line._replace(remark=f"{hit.distance:.1f} · {hit.line.remark}")
            for hit in found.hits
            if hit.distance <= pattern.threshold
        ]
        self.matches.show_rows(lines)
        self.tabs.setTabText(0, f"Matches ({len(lines):,}{' and more' * bool(found.unlisted)})")

    def _parse(self) -> None:
        def take(paper: Paper | None) -> None:
            self._tried = paper
            self._show_tried()

        self._parsing.drop()
        take(None)
        if text := self.sentence.text().strip():
            self.verdict.setText("Parsing…")
            self._parsing.ask(lambda: self._debugger.typed_job(text), take)

    def _show_tried(self) -> None:
        self.verdict.setText(
            tried(self.draft, self._patterns, self._tried) if self.draft and self._tried else ""
        )

    def _revert_change(self) -> None:
        if self.opened:
            self.open(self.opened)

    def _copy(self) -> None:
        if self.draft:
            self.open(self._debugger.as_rule(self.draft))

    def _apply(self) -> None:
        if fix := self.fix:
            apply_fix(self._desk, fix)
            self.opened = self.draft = fix.patterns[0]
            self._is_new = False
