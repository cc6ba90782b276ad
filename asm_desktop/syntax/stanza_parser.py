"""Tokenise, tag and parse with Stanza, locally."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from asm_desktop.annotations.document import Document, Span
from asm_desktop.common.errors import UserError
from asm_desktop.syntax.decoding import install_short_cut
from asm_desktop.syntax.models import PROCESSORS, ParserModels
from asm_desktop.syntax.parse import Parse, Sentence, Token
from asm_desktop.syntax.segmenting import Piece, segment, stretches

# Names are hard to parse, so the parser sees an ordinary gene name in place of each entity.
_STAND_IN = "Pax6"
_LONGEST_WORD = 60
# Stanza batches by length and pads each batch to its longest member, so small batches are quick.
_WORDS_A_BATCH = 600
_STRETCHES_A_BATCH = 32


class StanzaParser:
    """Loads its models on first use. It belongs to one thread."""

    def __init__(self, models: ParserModels) -> None:
        self._models = models

    def parse(
        self, documents: Sequence[Document], earlier: Sequence[Parse | None], entities_only: bool
    ) -> list[Parse]:
        """Finish `earlier` parses. With `entities_only`, a sentence without any stays empty."""
        sentences: list[list[Sentence]] = []
        due: list[tuple[int, int, list[Piece]]] = []
        for at, tokens in enumerate(self._tokenise(documents, entities_only)):
            segmented = segment(documents[at].text, tokens, documents[at].given_entities)
            done = {own[0].start: own for own in _sentences(earlier[at]) if own}
            sentences.append([done.get(pieces[0].span.start, ()) for pieces in segmented])
            due += [
                (at, number, pieces)
                for number, pieces in enumerate(segmented)
                if not sentences[at][number]
                and (not entities_only or any(piece.is_entity for piece in pieces))
            ]
        shown = [[_as_shown(documents[at].text, each) for each in pieces] for at, _, pieces in due]
        analyses = _inferred(self._analyser, shown).sentences if shown else ()
        for (at, number, pieces), analysis in zip(due, analyses, strict=True):
            sentences[at][number] = _tokens(documents[at].text, pieces, analysis.words)
        return [Parse(self._models.identity, tuple(own)) for own in sentences]

    def _tokenise(
        self, documents: Sequence[Document], entities_only: bool
    ) -> list[list[list[Span]]]:
        """A stretch that isn't wanted is left as one token."""
        blocks = [(at, span) for at, each in enumerate(documents) for span in stretches(each.text)]
        texts = {
            (at, span): re.sub(r"\s", " ", span.of(documents[at].text))
            for at, span in blocks
            if not entities_only or any(span.overlaps(e.span) for e in documents[at].entities)
        }
        results = _inferred(self._tokeniser.bulk_process, [*texts.values()]) if texts else []
        tokenised = dict(zip(texts, results, strict=True))
        sentences: list[list[list[Span]]] = [[] for _ in documents]
        for at, span in blocks:
            if (at, span) not in tokenised:
                sentences[at].append([span])
                continue
            sentences[at] += [
                [Span(span.start + t.start_char, span.start + t.end_char) for t in each.tokens]
                for each in tokenised[at, span].sentences
            ]
        return sentences

    @cached_property
    def _tokeniser(self) -> Any:
        return self._pipeline(["tokenize"], tokenize_batch_size=_STRETCHES_A_BATCH)

    @cached_property
    def _analyser(self) -> Any:
        return self._pipeline(
            PROCESSORS, tokenize_pretokenized=True, depparse_batch_size=_WORDS_A_BATCH
        )

    def _pipeline(self, processors: Sequence[str], **options: object) -> Any:
        with warnings.catch_warnings(action="ignore"):
            import stanza
            import torch

            from asm_desktop.syntax.recurrence import fuse_lstms

            install_short_cut()
            # More threads gain little, and stall for minutes as soon as another program is busy.
            # With one, sums also come out the same in every worker.
            torch.set_num_threads(1)
            try:
                pipeline = stanza.Pipeline(
                    lang="en",
                    download_method=None,
                    logging_level="ERROR",
                    **self._models.pipeline_options(processors),
                    **options,
                )
            except Exception as error:  # Stanza and torch have no common error for a bad model.
                cause = str(error).partition("\n")[0]
                raise UserError(f"{self._models.folder}: can't load the parser: {cause}") from error
        for name in pipeline.processors.keys() & {"tokenize", "pos", "depparse"}:
            if trainer := pipeline.processors[name].trainer:  # given tokens need none
                fuse_lstms(trainer.model)
        return pipeline


def _inferred(run: Callable[[Any], Any], texts: object) -> Any:
    """Stanza only switches gradients off; this also spares each small step its book-keeping."""
    import torch

    with torch.inference_mode():
        return run(texts)


def _sentences(parse: Parse | None) -> tuple[Sentence, ...]:
    return parse.sentences if parse else ()


def _as_shown(text: str, piece: Piece) -> str:
    if piece.is_entity:
        return _STAND_IN
    word = piece.span.of(text)[:_LONGEST_WORD]
    return re.sub(r"[-‐‑–\s]", "", word) or "-"


def _tokens(text: str, pieces: Sequence[Piece], words: Iterable[Any]) -> Sentence:
    return tuple(
        Token(
            piece.span.start,
            piece.span.end,
            piece.span.of(text).split()[-1] if piece.is_entity else word.lemma or word.text,
            word.xpos,
            word.head - 1,
            word.deprel,
        )
        for piece, word in zip(pieces, words, strict=True)
    )
