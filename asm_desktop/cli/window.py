"""`asm-desktop [PROJECT | INPUT...]`"""

import argparse
from pathlib import Path

from asm_desktop.common.errors import UserError

SUMMARY = "Review biomedical events predicted by approximate subgraph matching."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PROJECT | INPUT",
        nargs="*",
        type=Path,
        help="a project to open in the window, or files, folders and archives to review",
    )


def run(options: argparse.Namespace) -> int:
    from asm_desktop.common.system_libraries import check_system_libraries

    for path in options.paths:
        if not path.exists():
            raise UserError(f"{path}: no such file, folder or command; see asm-desktop --help")
    check_system_libraries()

    from asm_desktop.ui.application import run_window

    return run_window(options.paths)
