"""The light and dark colours. Painting code asks for a tone by name each time that it paints."""

from functools import cache
from pathlib import Path
from typing import Any

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QApplication

from asm_desktop.common.locations import RESOURCES

ICONS = RESOURCES / "icons"

# name: (light, dark)
_TONES = {
    "canvas": ("#f3f4f1", "#15191b"),
    "surface": ("#ffffff", "#1d2225"),
    "raised": ("#ffffff", "#272d31"),
    "hover": ("#e9ece8", "#2b3236"),
    "line": ("#e0e4df", "#2e3539"),
    "outline": ("#c8cec9", "#444d52"),
    "ink": ("#1c2528", "#e6eae8"),
    "muted": ("#5e6a69", "#9ba6a4"),
    "faint": ("#929c9a", "#6c7776"),
    "accent": ("#0d7a72", "#4cc5b8"),
    "button": ("#0d7a72", "#16857c"),
    "on_button": ("#ffffff", "#ffffff"),
    "chosen": ("#dcedea", "#1d3937"),
    "good": ("#1f8049", "#5fcb8c"),
    "bad": ("#c03a3a", "#f28b85"),
    "caution": ("#9a6400", "#e8b75a"),
    # The parts of an event keep these colours in the text, the card and both graphs.
    "trigger": ("#6a48cf", "#b39dff"),
    "theme": ("#0a73ad", "#62bdf2"),
    "cause": ("#b35a05", "#f5a95a"),
    "other": ("#b83678", "#f28cbe"),
    "context": ("#4b7d1c", "#a2cf6e"),
    "entity": ("#55707d", "#93adba"),
}
_ROLE_TONES = {"Theme": "theme", "Cause": "cause"}
# Icons hold on to these objects, so changing them in place recolours every icon.
_current = {name: QColor(light) for name, (light, _) in _TONES.items()}


def use_tones(dark: bool) -> None:
    """Call it after any change of the application's font, too."""
    for name, choices in _TONES.items():
        _current[name].setRgba(QColor(choices[dark]).rgba())
    for remembered in (_font, em, _pixmap):
        remembered.cache_clear()


def tone_names() -> dict[str, str]:
    return {name: each.name() for name, each in _current.items()}


def colour(tone: str) -> QColor:
    return QColor(_current[tone])


def tint(tone: str, strength: float) -> QColor:
    """An opaque wash of a tone."""
    top, below = _current[tone], _current["surface"]
    return QColor.fromRgbF(
        below.redF() + (top.redF() - below.redF()) * strength,
        below.greenF() + (top.greenF() - below.greenF()) * strength,
        below.blueF() + (top.blueF() - below.blueF()) * strength,
    )


def role_tone(role: str) -> str:
    return _ROLE_TONES.get(role, "other")


@cache
def _phosphor() -> Any:
    """Left to itself, QtAwesome would load a dozen fonts."""
    fonts = Path(qtawesome.__file__).with_name("fonts")
    files = (next(fonts.glob(f"phosphor-*.{kind}")).name for kind in ("ttf", "json"))
    return qtawesome.IconicFont(("ph", *files))


@cache
def icon(name: str, tone: str = "muted") -> QIcon:
    """A Phosphor icon."""
    made: QIcon = _phosphor().icon(
        f"ph.{name}", color=_current[tone], color_disabled=_current["outline"]
    )
    return made


def draw_icon(painter: QPainter, box: QRect, name: str, tone: str) -> None:
    """Centred in the box."""
    side = min(box.width(), box.height())
    corner = box.topLeft() + QPoint(box.width() - side, box.height() - side) / 2
    painter.drawPixmap(corner, _pixmap(name, tone, side, painter.device().devicePixelRatioF()))


@cache
def _pixmap(name: str, tone: str, side: int, ratio: float) -> QPixmap:
    made = icon(name, tone).pixmap(QSize(round(side * ratio), round(side * ratio)), 1.0)
    made.setDevicePixelRatio(ratio)
    return made


def logo() -> QIcon:
    return QIcon(str(ICONS / "asm-desktop.svg"))


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    return QFont(_font(scale, bold))


@cache
def _font(scale: float, bold: bool) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    if bold:
        scaled.setWeight(QFont.Weight.DemiBold)
    return scaled


@cache
def em(count: float = 1.0) -> int:
    """A length in pixels that grows with the chosen font size."""
    pixels_a_point = QApplication.primaryScreen().logicalDotsPerInch() / 72
    return round(count * QApplication.font().pointSizeF() * pixels_a_point)
