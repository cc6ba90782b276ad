from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from asm_desktop.annotations.document import Document, with_coverage
from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.schema_inference import infer_schema
from asm_desktop.api.files import Place
from asm_desktop.common.progress import Report, silent
from asm_desktop.formats.schemas import find_schema
from asm_desktop.learning.recipe import DEFAULT_METHOD, Recipe, find_method
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.models import COMPACT, find_models


def learn(
    documents: Iterable[Document],
    method: str | Recipe = DEFAULT_METHOD,
    *,
    schema: Schema | Place | None = None,
    parser: str = COMPACT,
    name: str = "learned",
    report: Report = silent,
) -> PatternSet:
    """A pattern set from annotated documents. Without `schema`, it takes all their types."""
    # The engine takes a second to load, which reading and writing needn't pay.
    from asm_desktop.learning import methods
    from asm_desktop.syntax.parser import Parser

    recipe = find_method(method) if isinstance(method, str) else method
    if schema is not None and not isinstance(schema, Schema):
        schema = find_schema(Path(schema))
    own = Parser(find_models(parser))
    useful = [each for each in with_coverage(list(documents)) if each.events or each.complete_types]
    annotated = list(own.parse(useful, report))
    return replace(
        methods.learn(annotated, schema or infer_schema(useful), recipe, report, own), name=name
    )
