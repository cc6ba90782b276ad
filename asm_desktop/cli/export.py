import argparse
from pathlib import Path

from asm_desktop.cli.console import progress, say
from asm_desktop.cli.inputs import add_output, offering_overwrite
from asm_desktop.common.system_libraries import check_engine_libraries

SUMMARY = "Write a project's given annotations with the events that were accepted or added."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    add_output(parser)
    parser.add_argument(
        "--include-undecided",
        action="store_true",
        help="also the suggestions above the confidence cut that nobody has decided",
    )


def run(options: argparse.Namespace) -> int:
    from asm_desktop.formats.writing import check_destination
    from asm_desktop.review.session import Session

    with Session.open(options.project) as session, progress() as report, offering_overwrite():
        check_destination(options.out, options.format)
        if options.include_undecided:
            check_engine_libraries()
            session.background.settle(report)
            for warning in session.warnings():
                say(warning)
        exported = session.files.export_job(
            options.out, options.format, options.include_undecided, options.overwrite
        ).run(report)
    for line in (*exported.notes, exported.summary):
        say(line)
    return 0
