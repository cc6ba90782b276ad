import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from asm_desktop.cli.console import progress, say
from asm_desktop.cli.inputs import add_inputs, read_inputs
from asm_desktop.cli.parsing import add_parser_options, chosen_parser
from asm_desktop.common.errors import UserError
from asm_desktop.common.system_libraries import check_engine_libraries

if TYPE_CHECKING:
    from asm_desktop.learning.recipe import Recipe

SUMMARY = "Learn a pattern set from annotated documents."


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("-o", "--out", metavar="PATTERNS", type=Path, required=True)
    parser.add_argument(
        "--method",
        metavar="NAME",
        help="ranked (the default), asm-2015, asm (the default when parts are chosen) or exact",
    )
    parser.add_argument(
        "--schema",
        metavar="NAME|FILE",
        help="ge11, ge13, cg13, a schema in TOML or a brat annotation.conf; "
        "default: the union of the inputs' types",
    )
    add_parser_options(parser)
    parser.add_argument("--seed", type=int, help="default: 0")
    parser.add_argument(
        "--other-parses",
        metavar="SOURCE",
        action="append",
        help="induce from these parses too: as --parser, or CoNLL-U or BioC files; may repeat",
    )
    parts = parser.add_argument_group("parts of the papers' methods, each overriding --method")
    switch = argparse.BooleanOptionalAction
    parts.add_argument(
        "--criterion", help="P*+L, or exactly: E, E+P+A, E+P+T, P+A, E+P*+T*, P*+A+T*"
    )
    parts.add_argument("--skipping", choices=("none", "nesting", "all"), help="for which types")
    parts.add_argument("--all-paths", action=switch, help="induce from longer paths too")
    parts.add_argument("--tune-types", action=switch, help="evolve weights and type thresholds")
    parts.add_argument("--pattern-thresholds", action=switch, help="a threshold for each pattern")
    parts.add_argument("--optimiser", choices=("none", "precision", "risk"))
    parts.add_argument("--penalty", type=float, help="λ for risk; default: chosen on held-out text")
    parts.add_argument("--similarity", choices=("none", "triggers", "all", "generate"))
    parts.add_argument("--neighbours", metavar="M", type=int, help="similar words; default: 1")
    parts.add_argument("--antonyms-apart", action=switch, help="default: yes")
    parts.add_argument(
        "--background", metavar="TEXT", action="append", help="more text for similarity; may repeat"
    )


def run(options: argparse.Namespace) -> int:
    check_engine_libraries()
    from asm_desktop import api
    from asm_desktop.patterns.files import check_destination

    recipe = _recipe(options)
    check_destination(options.out)
    parser = chosen_parser(options)
    name = options.out.name.partition(".")[0]
    with progress() as report:
        reading = read_inputs(options.inputs, report)
        learned = api.learn(
            reading.documents,
            recipe,
            schema=options.schema,
            parser=parser,
            name=name,
            report=report,
        )
    api.save_patterns(learned, options.out)
    say(f"Wrote {len(learned.active):,} patterns in use to {options.out}.")
    return int(reading.failed)


def _recipe(options: argparse.Namespace) -> "Recipe":
    from msgspec import convert
    from msgspec.structs import asdict

    from asm_desktop.learning.recipe import DEFAULT_METHOD, NOT_PARTS, Recipe, find_method

    given = {name: getattr(options, name, None) for name in Recipe.__struct_fields__}
    chosen = {name: value for name, value in given.items() if value is not None}
    has_parts = bool(chosen.keys() - NOT_PARTS)
    method = find_method(options.method or ("asm" if has_parts else DEFAULT_METHOD))
    if method.ranked and has_parts:
        raise UserError("the papers' parts combine with asm, asm-2015 and exact, not with ranked")
    return convert(asdict(method) | chosen, Recipe)
