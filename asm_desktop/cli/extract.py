import argparse
from pathlib import Path

from asm_desktop.cli.console import progress
from asm_desktop.cli.inputs import Streamed, add_inputs, add_output, add_patterns, write_output
from asm_desktop.cli.parsing import add_parser_options, chosen_parser
from asm_desktop.common.system_libraries import check_engine_libraries

SUMMARY = "Predict events. Those already in the input are ignored. An interrupted run resumes."


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_patterns(parser)
    add_output(parser)
    parser.add_argument(
        "--map",
        metavar="TYPE=TYPE",
        type=_pair,
        action="append",
        default=[],
        help="treat an entity type as one of the pattern set's, or as none (TYPE=); may repeat",
    )
    parser.add_argument(
        "--find-entities", action="store_true", help="also in documents that come with entities"
    )
    parser.add_argument("--names", metavar="FILE", type=Path, help="your own entity names to find")
    add_parser_options(parser)
    parser.add_argument("--jobs", metavar="N", type=int, help="processes; default: one a core")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(options: argparse.Namespace) -> int:
    check_engine_libraries()
    from asm_desktop import api
    from asm_desktop.extraction.batch import clear_checkpoints
    from asm_desktop.extraction.workers import usable_cores
    from asm_desktop.formats.writing import check_destination

    check_destination(options.out, options.format)
    out = options.out.resolve()
    checkpoints = (out if out.is_dir() else out.parent) / f".{out.name}.unfinished"
    with progress() as report:
        documents = Streamed(options, report)
        results = api.extract(
            documents,
            options.patterns,
            cut=options.cut,
            mapping=dict(options.map),
            names=options.names,
            find_entities=options.find_entities,
            confidences=options.format != "standoff",  # the tasks' scorers refuse them
            parser=chosen_parser(options),
            jobs=usable_cores() if options.jobs is None else options.jobs,
            scheduler=options.scheduler,
            checkpoints=checkpoints,
            on_problem=documents.tell,
            report=report,
        )
        write_output(results, options, report)
    clear_checkpoints(checkpoints)
    return int(documents.failed)


def _pair(text: str) -> tuple[str, str]:
    theirs, equals, ours = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write {text}=TYPE")
    return theirs, ours
