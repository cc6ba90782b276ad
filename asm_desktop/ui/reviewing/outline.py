"""An event's arguments, one a line, with sub-events spelled out in brackets."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QLabel

from asm_desktop.annotations.document import Span
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.ui.look.theme import colour, em, role_tone

_ROW = "<tr><td style='padding-right:10px'>{}</td><td>{}</td></tr>"
_MOST_LINES = 3  # with more arguments than this, they run on


class EventOutline(QLabel):
    """Markup of our own, in which every word from a document is escaped."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._shown: tuple[EventTree, str] | None = None

    def show_event(self, event: EventTree, text: str) -> None:
        self._shown = event, text
        if not event.fillers:
            self.setText(_in("muted", "No arguments"))
        elif len(event.fillers) > _MOST_LINES:
            self.setText(_arguments(event, text))
        else:
            rows = (
                _ROW.format(_role(each), _target(each, text) + _host(each, event, text))
                for each in event.fillers
            )
            self.setText(f"<table cellspacing=0 cellpadding=0>{''.join(rows)}</table>")

    def sizeHint(self) -> QSize:
        """A label would try the text at many widths. The card asks for the height at its own."""
        return QSize(em(12), em(1.5))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._shown:
            self.show_event(*self._shown)


def _in(tone: str, words: str, weight: int = 400) -> str:
    return f"<span style='color:{colour(tone).name()};font-weight:{weight}'>{escape(words)}</span>"


def _role(filler: Filler) -> str:
    return _in("muted", spoken(filler.role))


def _words(filler: Filler, text: str) -> str:
    spans: tuple[Span, ...] = (filler.entity and filler.entity.fragments) or (filler.span,)
    return _in(role_tone(filler.role), " … ".join(span.of(text) for span in spans), 600)


def _target(filler: Filler, text: str) -> str:
    event = filler.event
    if event is None:
        return _words(filler, text)
    kind = _in(
        "ink", " ".join((spoken(event.type), *(f"[{each}]" for each in event.modifications)))
    )
    inner = (
        f" {_in('muted', '(')}{_arguments(event, text)}{_in('muted', ')')}" if event.fillers else ""
    )
    return f"{kind} {_words(filler, text)}{inner}"


def _host(site: Filler, event: EventTree, text: str) -> str:
    """Which of several themes a site lies on."""
    hosts = (each for each in event.fillers if each.target_key == site.part_of)
    return "".join(_in("muted", f" on {each.span.of(text)}") for each in hosts)


def _arguments(event: EventTree, text: str) -> str:
    return _in("muted", ", ").join(
        f"{_role(each)}&nbsp;{_target(each, text)}{_host(each, event, text)}"
        for each in event.fillers
    )
