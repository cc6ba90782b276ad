"""Cards, scrolling areas and dates."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QScrollArea, QWidget

from asm_desktop.ui.look.controls import Part, column, label, named, panel

PAGE_MARGINS = (8, 6, 14, 0)


def card(title: str, about: str, *parts: Part) -> QFrame:
    heading = column(label(title, "heading"), gap=2)
    if about:
        heading.addWidget(label(about, "muted", wrap=True))
    whole = column(heading, *parts, gap=10, margins=(18, 14, 18, 16))
    for at, part in enumerate(parts, 1):
        whole.setStretch(at, isinstance(part, QWidget) and not isinstance(part, QLabel))
    return panel(whole, "card")


def scrolling(name: str, layout: QLayout) -> QScrollArea:
    area = named(name, QScrollArea(widgetResizable=True))
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout, "clear"))
    return area


def local_time(iso: str) -> str:
    moment = datetime.fromisoformat(iso).astimezone()
    return f"{moment.day} {moment:%b %Y, %H:%M}"
