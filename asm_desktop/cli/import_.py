import argparse
from contextlib import ExitStack
from pathlib import Path

from asm_desktop.cli.console import progress, say
from asm_desktop.cli.inputs import add_inputs, read_inputs
from asm_desktop.common.errors import UserError
from asm_desktop.common.system_libraries import check_engine_libraries

SUMMARY = "Copy documents into a project, which is created if need be."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    add_inputs(parser)
    parser.add_argument(
        "--patterns",
        metavar="PATTERNS|NAME",
        help="a new project's pattern file or starter set: genia (the default) or cancer",
    )
    parser.add_argument(
        "--as-suggestions", action="store_true", help="review the files' events; they aren't gold"
    )
    parser.add_argument(
        "--parse", action="store_true", help="parse and suggest events now, not in the window"
    )


def run(options: argparse.Namespace) -> int:
    from asm_desktop.patterns.files import DEFAULT_STARTER
    from asm_desktop.review.session import Session

    path: Path = options.project
    exists = path.exists()
    if exists and options.patterns:
        raise UserError(f"{path}: already has its patterns; --patterns is for a new project")
    if options.parse:
        check_engine_libraries()
    with ExitStack() as stack, progress() as report:
        # An old project is opened first, to fail early; a new one is made only if there is input.
        session = stack.enter_context(Session.open(path)) if exists else None
        reading = read_inputs(options.inputs, report)
        patterns = options.patterns or DEFAULT_STARTER
        session = session or stack.enter_context(Session.create(path, patterns=patterns))
        job = session.files.import_documents_job(
            reading.documents, options.as_suggestions, options.inputs
        )
        imported = job.run(report)
        for line in (*imported.problems, imported.stored):
            say(str(line))
        if options.parse:
            session.background.settle(report)
        for warning in session.warnings():
            say(warning)
    return int(reading.failed)
