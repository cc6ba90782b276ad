"""Hold the workers back until the UI thread has done a piece of work and painted its result."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt

from asm_desktop.common import right_of_way

_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


def take_precedence() -> None:
    right_of_way.claim()
    QCoreApplication.removePostedEvents(_releaser())
    QCoreApplication.postEvent(_releaser(), QEvent(QEvent.Type.User), _AFTER_PAINTING)


class _Releaser(QObject):
    def customEvent(self, event: QEvent) -> None:
        right_of_way.release()


@cache
def _releaser() -> _Releaser:
    return _Releaser()
