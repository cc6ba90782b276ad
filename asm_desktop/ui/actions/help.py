"""The command palette, the shortcut sheet and the About box."""

from importlib.metadata import version

from PySide6.QtWidgets import QScrollArea, QWidget

from asm_desktop.ui.actions.commands import Commands, key_names
from asm_desktop.ui.actions.table import MENUS
from asm_desktop.ui.look.controls import STRETCH, column, label, panel, row
from asm_desktop.ui.look.dialogs import Sheet, tell
from asm_desktop.ui.look.picker import Option, pick
from asm_desktop.ui.look.theme import em

_COLUMNS = (("&Review", "&Help"), ("&Annotate",), ("&Go", "&View"), ("&File", "&Debug"))


def show_palette(window: QWidget, commands: Commands) -> None:
    options = [
        Option(action.text(), "  or  ".join(key_names(id)[:2]), action.trigger)
        for id, action in commands.actions.items()
        if action.isEnabled() and id != "palette"
    ]
    pick(window, "Find a command", options)


def show_shortcuts(window: QWidget) -> None:
    sheet = Sheet(window, "Keyboard shortcuts")
    columns = row(gap=32, margins=16)
    for titles in _COLUMNS:
        lines = column(gap=3)
        for title in titles:
            lines.addWidget(label(title.replace("&", ""), "section"))
            for action in (each for group in MENUS[title] for each in group if each.keys):
                first, *others = key_names(action.id)
                letters = [each for each in others if len(each) == 1 < len(first)]
                keys = label(" or ".join((first, *letters)), "strong")
                lines.addLayout(row(label(action.title.rstrip("…")), STRETCH, keys, gap=12))
            lines.addSpacing(10)
        lines.addStretch()
        columns.addLayout(lines)
    content = panel(columns, "card")
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName("Shortcuts")
    area.setWidget(content)
    sheet.add(area)
    sheet.add_button("Close", sheet.accept, main=True)
    wanted = content.sizeHint()
    sheet.resize(window.size().boundedTo(wanted + type(wanted)(em(5), em(11))))
    sheet.open()


def show_about(window: QWidget) -> None:
    tell(
        window,
        f"ASM Desktop {version('asm-desktop')}",
        "Review biomedical events that approximate subgraph matching predicts, and teach it as "
        "you go. Everything runs on this computer. MIT licence.",
    )
