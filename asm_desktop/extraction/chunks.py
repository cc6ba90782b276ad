"""The unit of batch work: a run of documents, extracted in whichever process it is sent to."""

import hashlib
import threading
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from asm_desktop.annotations.document import Document
from asm_desktop.common.errors import UserError
from asm_desktop.extraction.pipeline import Pipeline, Settings
from asm_desktop.formats.problems import Problem
from asm_desktop.patterns.files import decode_patterns, encode_patterns
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.syntax.models import find_models
from asm_desktop.syntax.parser import Parser


class Order(NamedTuple):
    """All that a result depends on besides its documents."""

    digest: str
    patterns: bytes
    parser: str  # a choice, not a path, since another machine finds its own copy
    settings: Settings
    keep_parses: bool


class Chunk(msgspec.Struct):
    documents: list[Document]
    problems: list[Problem]


def order_for(pattern_set: PatternSet, parser: str, settings: Settings, keep_parses: bool) -> Order:
    patterns = encode_patterns(pattern_set)
    content = patterns, find_models(parser).fingerprint, settings
    digest = hashlib.blake2b(msgspec.msgpack.encode(content), digest_size=16).hexdigest()
    return Order(digest, zlib.compress(patterns, 1), parser, settings, keep_parses)


_own = threading.local()


def extract_chunk(order: Order, documents: Sequence[Document]) -> Chunk:
    if getattr(_own, "digest", "") != (order.digest, order.keep_parses):
        pattern_set = decode_patterns(zlib.decompress(order.patterns), "the pattern set")
        parser = Parser(find_models(order.parser), keep=order.keep_parses)
        _own.pipeline = Pipeline(pattern_set, parser, order.settings)
        _own.digest = order.digest, order.keep_parses
    return _extracted(_own.pipeline, documents)


def _extracted(pipeline: Pipeline, documents: Sequence[Document]) -> Chunk:
    try:
        results = pipeline.extract(documents)
    except UserError:
        raise
    except Exception as error:  # Whatever one document does, the others go on.
        if len(documents) == 1:
            return Chunk([], [Problem(documents[0].id, 0, f"could not be processed: {error!r}")])
        singles = [_extracted(pipeline, [document]) for document in documents]
        problems = [problem for each in singles for problem in each.problems]
        return Chunk([document for each in singles for document in each.documents], problems)
    cause = "the sentence at offset {} is too dense to search in full, so events may be missing"
    return Chunk(
        [each.document for each in results],
        [
            Problem(each.document.id, 0, cause.format(offset), failed=False)
            for each in results
            for offset in each.dense_sentences
        ],
    )
