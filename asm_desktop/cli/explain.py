import argparse
import json
from collections.abc import Iterator
from typing import Any

from asm_desktop.cli.console import progress, say
from asm_desktop.cli.inputs import add_inputs, add_patterns, read_inputs
from asm_desktop.cli.parsing import add_parser_options, chosen_parser
from asm_desktop.common.errors import UserError
from asm_desktop.common.system_libraries import check_engine_libraries

SUMMARY = "Say why each event is found and, where the input has events, why any is missed or wrong."


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_patterns(parser)
    parser.add_argument("--errors", action="store_true", help="only misses and false positives")
    parser.add_argument(
        "--trigger", metavar="WORD", default="", help="only events on this word, under the cut too"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    add_parser_options(parser)


def run(options: argparse.Namespace) -> int:
    check_engine_libraries()
    from asm_desktop.extraction.pipeline import parser_mismatch
    from asm_desktop.patterns.files import load_patterns
    from asm_desktop.review.debugging.reporting import Reporter
    from asm_desktop.syntax.models import find_models
    from asm_desktop.syntax.parser import Parser

    if options.cut is not None and not 0 <= options.cut <= 1:
        raise UserError("--cut is a confidence from 0 to 1")
    pattern_set, parser = (
        load_patterns(options.patterns),
        Parser(find_models(chosen_parser(options))),
    )
    if mismatch := parser_mismatch(pattern_set, parser.models.identity):
        say(f"{mismatch}.")
    with progress() as report:
        reading = read_inputs(options.inputs, report)
        if options.errors and not any(each.events for each in reading.documents):
            say("The input has no events to compare with, so nothing can count as an error.")
        reporter = Reporter(pattern_set, options.cut, options.errors, options.trigger)
        records = list(reporter.records(reading.documents, parser, report))
    if options.json:
        print(json.dumps(records, indent=1))
    else:
        print("\n\n".join("\n".join(_lines(each)) for each in records) or "Nothing to explain.")
    return int(reading.failed)


def _lines(record: dict[str, Any]) -> Iterator[str]:
    confidence = "" if record["confidence"] is None else f" ({record['confidence']:.0%})"
    yield f"{record['document']}: {record['state']}{confidence}: {record['event']}"
    yield f"  {record['sentence']}"
    if record["cause"]:
        yield f"  {record['cause']}. {record['explanation']}"
    for each in record["patterns"]:
        yield f"  {each['summary']}"
        yield f"    {each['notation']}"
    yield from (
        f"  {'+' if each['weight'] > 0 else '-'} {each['text']}" for each in record["reasons"]
    )
    yield from (f"  Fix: {each['title']}" for each in record["fixes"])
