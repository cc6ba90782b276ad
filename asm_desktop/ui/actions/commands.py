"""The table's actions in a window: who handles each, and whether it can be used now."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QPushButton, QStyle, QStyleOptionButton

from asm_desktop.ui.actions.table import ACTIONS, MENUS
from asm_desktop.ui.look.controls import plain_tip
from asm_desktop.ui.look.drawing import draw_box
from asm_desktop.ui.look.theme import colour, font
from asm_desktop.ui.tasks.precedence import take_precedence


class _Binding(NamedTuple):
    owner: QObject
    handler: Callable[[], object]
    when: Callable[[], object]


def key_names(id: str) -> list[str]:
    native = QKeySequence.SequenceFormat.NativeText
    names = (QKeySequence(key).toString(native) for key in ACTIONS[id].keys)
    return list(dict.fromkeys(name.replace("Return", "Enter") for name in names))


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self.actions: dict[str, QAction] = {}
        self._bindings: dict[str, list[_Binding]] = {id: [] for id in ACTIONS}
        self._running = False
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                for each in group:
                    action = QAction(each.title, window, autoRepeat=each.repeats, enabled=False)
                    action.setShortcuts([QKeySequence(key) for key in each.keys])
                    action.triggered.connect(partial(self.run, each.id))
                    menu.addAction(action)
                    self.actions[each.id] = action

    def bind(
        self,
        owner: QObject,
        handlers: dict[str, Callable[[], object]],
        when: Callable[[], object] = lambda: True,
    ) -> None:
        """The latest binding whose `when` holds takes the action."""
        for id, handler in handlers.items():
            self._bindings[id].append(_Binding(owner, handler, when))

    def release(self, owner: QObject) -> None:
        for bindings in self._bindings.values():
            bindings[:] = [each for each in bindings if each.owner is not owner]
        self.refresh()

    def refresh(self, *ids: str) -> None:
        """Enable those that can be used now, among these or else among all."""
        for id in () if self._running else ids or self.actions:
            self.actions[id].setEnabled(self._handler(id) is not None)

    def run(self, id: str) -> None:
        if handler := self._handler(id):
            take_precedence()
            self._running = True  # one refresh at the end will do
            try:
                handler()
            finally:
                self._running = False
                self.refresh()

    def _handler(self, id: str) -> Callable[[], object] | None:
        return next((each.handler for each in reversed(self._bindings[id]) if each.when()), None)


class KeyButton(QPushButton):
    """A button that shows the key which does the same."""

    def __init__(self, text: str, key: str, kind: str = "") -> None:
        super().__init__(text, autoDefault=False)
        self._key = key
        self.setAccessibleName(text)
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @classmethod
    def of(cls, commands: Commands, id: str, text: str, kind: str = "") -> "KeyButton":
        made = cls(text, key_names(id)[0], kind)
        action = commands.actions[id]
        made.setToolTip(plain_tip(action.text()))
        made.setEnabled(action.isEnabled())
        made.clicked.connect(action.trigger)
        action.enabledChanged.connect(made.setEnabled)
        return made

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._cap.width() + 1, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        tone = {"primary": "on_button", "link": "accent"}.get(self.property("kind"), "ink")
        ink = colour(tone if self.isEnabled() else "faint")
        inset = 5 if tone == "accent" else 7
        cap = QRectF(0, 0, self._cap.width(), self._cap.height())
        cap.moveCenter(QRectF(self.rect()).center())
        cap.moveRight(self.width() - inset)
        with QPainter(self) as painter:
            self.style().drawControl(
                QStyle.ControlElement.CE_PushButtonBevel, option, painter, self
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(ink)
            words = QRectF(inset - 2, 0, cap.left() - inset + 2, self.height())
            painter.drawText(words, Qt.AlignmentFlag.AlignCenter, self.text())
            painter.setFont(font(0.8))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._key)
            ink.setAlphaF(0.2 if tone == "on_button" else 0.1)
            draw_box(painter, cap, ink, None)

    @property
    def _cap(self) -> QSize:
        metrics = QFontMetrics(font(0.8))
        height = metrics.height() + 2
        return QSize(max(height, metrics.horizontalAdvance(self._key) + 9), height)
