"""Dialogs in the house style. They open without a nested event loop and answer by callback."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from asm_desktop.ui.look.controls import STRETCH, Part, button, column, field, label, row
from asm_desktop.ui.look.theme import em


class Sheet(QDialog):
    """A heading, a line of explanation, a body and a row of buttons."""

    def __init__(self, parent: QWidget, title: str, intro: str = "", width: float = 36) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setMinimumWidth(em(width))
        self.intro = label(intro, "muted", wrap=True)
        self.body = column(gap=10)
        self.buttons = row(STRETCH)
        self._complaint = label(kind="caution", wrap=True)
        heading = column(label(title, "heading", wrap=True), self.intro, gap=4)
        whole = column(heading, self.body, self._complaint, self.buttons, gap=14, margins=20)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.intro.setVisible(bool(intro))
        self.complain("")
        QShortcut(QKeySequence("Ctrl+Return"), self, self._press_default)

    def add(self, *parts: Part) -> None:
        self.body.addLayout(column(*parts, gap=10))

    def add_button(
        self, text: str, pressed: Callable[[], object], main: bool = False
    ) -> QPushButton:
        made = button(text, pressed, "primary" if main else "")
        self.buttons.addWidget(made)
        made.setDefault(main)
        return made

    def add_answer(self, text: str, chosen: Callable[[], object]) -> QPushButton:
        """Cancel, and a main button that closes the sheet before it acts."""
        self.accepted.connect(chosen)
        self.add_button("Cancel", self.reject)
        return self.add_button(text, self.accept, main=True)

    def complain(self, message: str) -> None:
        self._complaint.setText(message)
        self._complaint.setVisible(bool(message))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focused, QPushButton):
            focused.click()  # Qt would press the main button instead
        else:
            super().keyPressEvent(event)

    def _press_default(self) -> None:
        for each in self.findChildren(QPushButton):
            if each.isDefault():
                each.click()


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    made = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, widget in rows:
        caption = label(name, "muted")
        caption.setMinimumHeight(em(2.1) if name else 0)
        made.addRow(caption, widget)
    return made


def listing(name: str, lines: Sequence[str]) -> QPlainTextEdit:
    made = QPlainTextEdit("\n".join(lines), readOnly=True, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    if len(lines) < 4:
        made.setMaximumHeight(em(2 + 3 * len(lines)))
    return made


def tell(parent: QWidget, title: str, message: str, details: Sequence[str] = ()) -> Sheet:
    sheet = _message(parent, title, message, details)
    sheet.add_button("Close", sheet.accept, main=True)
    sheet.open()
    return sheet


def ask(
    parent: QWidget,
    title: str,
    message: str,
    answer: str,
    agreed: Callable[[], object],
    details: Sequence[str] = (),
    cautious: bool = False,
) -> None:
    """`cautious` is for what can't be undone: a stray Enter doesn't agree to it."""
    sheet = _message(parent, title, message, details)
    main = sheet.add_answer(answer, agreed)
    main.setDefault(not cautious)
    if not cautious:
        main.setFocus()
    sheet.open()


def ask_text(
    parent: QWidget, title: str, intro: str, text: str, given: Callable[[str], object]
) -> None:
    sheet = Sheet(parent, title, intro)
    entry = field(title, text)
    sheet.add(entry)
    sheet.add_answer("Save", lambda: given(entry.text().strip()))
    entry.selectAll()
    sheet.open()


def choose_paths(
    parent: QWidget,
    title: str,
    start: str | Path,
    mode: QFileDialog.FileMode,
    chosen: Callable[[list[Path]], object],
    kinds: str = "",
) -> None:
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def _message(parent: QWidget, title: str, message: str, details: Sequence[str]) -> Sheet:
    sheet = Sheet(parent, title, message, width=48 if details else 34)
    sheet.intro.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if details:
        sheet.add(listing("Details", details))
    return sheet
