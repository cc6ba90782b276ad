"""A frame that keeps its content's changes from laying out the whole window again."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget


class Steady(QWidget):
    """Qt passes every new label text up through all layouts, repainting at each level.

    This passes on only a change in the room that the content needs.
    """

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        self._needed = QSize()
        content.setParent(self)
        content.installEventFilter(self)

    def minimumSizeHint(self) -> QSize:
        return self._needed

    def sizeHint(self) -> QSize:
        return self._needed

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            needed = self._measured()
            # A width that still fits matters only once the frame is resized.
            if needed.height() != self._needed.height() or needed.width() > self.width():
                self._ask_for(needed)
                # Now, or the content would be painted at its old size first.
                QApplication.sendPostedEvents(self.parent(), QEvent.Type.LayoutRequest)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._content.resize(event.size())
        self._ask_for(self._measured())

    def _measured(self) -> QSize:
        needed = self._content.minimumSizeHint()
        if self._content.hasHeightForWidth():
            needed.setHeight(self._content.heightForWidth(self.width()))
        return needed

    def _ask_for(self, needed: QSize) -> None:
        if needed != self._needed:
            self._needed = needed
            self.updateGeometry()
