"""A person's repairs to a parse. Each keeps every sentence a tree."""

from collections.abc import Sequence

from msgspec.structs import replace

from asm_desktop.common.errors import UserError
from asm_desktop.syntax.collapsing import NO_EDGE
from asm_desktop.syntax.parse import ROOT, Parse, Sentence, Token

_LINK = "dep"
# The labels under which a word gets no edge of its own, and those that fold its head into an edge.
_SILENT = {*NO_EDGE, "mark"}
_FOLDING = {"pobj": "dobj", "pcomp": "xcomp"}


def attached(sentence: Sentence, node: int, head: int, label: str) -> Sentence:
    """If `head` hung below `node`, it takes the place that `node` had."""
    if head == node:
        raise UserError("A word can't depend on itself.")
    tokens, was = list(sentence), sentence[node]
    if head == ROOT:
        tokens = [replace(t, head=node, label=_LINK) if t.head == ROOT else t for t in tokens]
    elif node in _ancestors(sentence, head):
        tokens[head] = replace(tokens[head], head=was.head, label=was.label)
    tokens[node] = replace(was, head=head, label="root" if head == ROOT else label)
    return tuple(tokens)


def retagged(sentence: Sentence, node: int, tag: str, lemma: str) -> Sentence:
    return (*sentence[:node], replace(sentence[node], tag=tag, lemma=lemma), *sentence[node + 1 :])


def unfolded(sentence: Sentence, node: int) -> Sentence:
    """Make a preposition or a sign a node of the graph, so that it can be a trigger."""

    def changed(at: int, token: Token) -> Token:
        if token.head == node and token.label in _FOLDING:
            return replace(token, label=_FOLDING[token.label])
        return replace(token, label=_LINK) if at == node and token.label in _SILENT else token

    return tuple(changed(at, token) for at, token in enumerate(sentence))


def split_token(sentence: Sentence, node: int, offset: int, text: str) -> Sentence:
    """The part from `offset` on keeps the word's links, and the part before it hangs on that."""
    whole = sentence[node]
    first, second = text[whole.start : offset].rstrip(), text[offset : whole.end].lstrip()
    if not (first and second and whole.start < offset < whole.end):
        raise UserError("Choose a place inside the word.")
    tokens = [replace(each, head=each.head + (each.head >= node)) for each in sentence]
    tokens[node : node + 1] = (
        Token(whole.start, whole.start + len(first), first, whole.tag, node + 1, "compound"),
        replace(tokens[node], start=whole.end - len(second), lemma=second),
    )
    return tuple(tokens)


def joined_tokens(sentence: Sentence, node: int, text: str) -> Sentence:
    """The word and the next as one, with the tag and the link of the higher."""
    if node + 1 == len(sentence):
        raise UserError("No word follows this one in its sentence.")
    higher = min((node + 1, node), key=lambda at: len(_ancestors(sentence, at)))
    start, end = sentence[node].start, sentence[node + 1].end
    word = replace(sentence[higher], start=start, end=end, lemma=text[start:end])
    tokens = (*sentence[:node], word, *sentence[node + 2 :])
    return tuple(replace(each, head=each.head - (each.head > node)) for each in tokens)


def split_sentence(sentence: Sentence, node: int) -> tuple[Sentence, Sentence]:
    if not node:
        raise UserError("A sentence already starts at this word.")
    return _part(sentence, range(node)), _part(sentence, range(node, len(sentence)))


def joined_sentences(first: Sentence, second: Sentence) -> Sentence:
    root = next((at for at, token in enumerate(first) if token.head == ROOT), 0)
    return first + tuple(
        replace(each, head=root, label="parataxis")
        if each.head == ROOT
        else replace(each, head=each.head + len(first))
        for each in second
    )


def repaired(parse: Parse, sentences: Sequence[Sentence]) -> Parse:
    """These sentences in place of whatever the parser made of their words."""
    start, end = sentences[0][0].start, sentences[-1][-1].end
    before = (_part(s, [n for n, t in enumerate(s) if t.end <= start]) for s in parse.sentences)
    after = (_part(s, [n for n, t in enumerate(s) if t.start >= end]) for s in parse.sentences)
    return replace(parse, sentences=tuple(filter(None, (*before, *sentences, *after))))


def _part(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """Its highest word becomes the root, and adopts those whose heads are gone."""
    if len(kept) in (0, len(sentence)):
        return sentence if kept else ()
    places = {old: new for new, old in enumerate(kept)}
    root = min(kept, key=lambda at: len(_ancestors(sentence, at)))
    return tuple(
        replace(sentence[at], head=ROOT, label="root")
        if at == root
        else replace(sentence[at], head=places.get(sentence[at].head, places[root]))
        for at in kept
    )


def _ancestors(sentence: Sentence, node: int) -> list[int]:
    above: list[int] = []
    while (node := sentence[node].head) != ROOT and node not in above:
        above.append(node)
    return above
