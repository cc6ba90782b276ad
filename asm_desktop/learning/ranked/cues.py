"""What the linear models see of words, and of the links between them.

Stored models hold these strings' hashes: changing one needs a new model version.
"""

from itertools import pairwise

from asm_desktop.learning.ranked.sentence import NAME, Sentence, band

_LIST_WORDS = {NAME, ",", "and", "or", "/", "(", ")", "CC"}
_SLIGHT = {"the", "a", "DT", "JJ", "RB"}


def word_cues(sentence: Sentence, at: int) -> list[str]:
    """A word with its neighbours in the text and in the graph."""
    node, word, tag = sentence.graph.nodes[at], sentence.word, sentence.tag
    before, after = word(at - 1), word(at + 1)
    cues = [
        f"w {node.word.lower()}",
        f"s {sentence.stems[at]}",
        f"t {NAME if node.entities else node.tag}",
        f"-1 {before}",
        f"+1 {after}",
        f"-2 {word(at - 2)} {before}",
        f"+2 {after} {word(at + 2)}",
        f"tt {tag(at - 1)} {tag(at)} {tag(at + 1)}",
    ]
    cues += [f"n {entity.type}" for entity in node.entities]
    for label, other in sentence.steps[at]:
        cues += (f"e {label}", f"ew {label} {word(other)}")
    return cues


def trigger_cues(sentence: Sentence, at: int) -> list[str]:
    """The wider setting, which tells whether a word is a trigger at all."""
    words, nodes = sentence.words, sentence.graph.nodes
    spelling = nodes[at].word.lower()
    cues = [f"pre {spelling[:3]}", f"pre {spelling[:5]}", f"suf {spelling[-3:]}"]
    cues += [f"left {word}" for word in words[max(0, at - 4) : at]]
    cues += [f"right {word}" for word in words[at + 1 : at + 5]]
    names = 0
    for other, route in sentence.routes(at).items():
        if len(route) > 3:
            break
        if nodes[other].entities:
            names += 1
            path = sentence.path(at, other)
            cues += (f"name {path}", f"name {path[:14]} {nodes[other].entities[-1].type}")
        elif len(route) == 2:
            cues += (f"2 {route[0][0]} {words[other]}", f"2e {route[0][0]}{route[1][0]}")
        elif len(route) == 1:
            cues += (f"1 {words[other]}", f"1t {route[0][0]} {sentence.tags[other]}")
    cues.append(f"names {min(names, 4)}")
    return list(dict.fromkeys(cues))


def topic_cues(sentence: Sentence) -> list[str]:
    pairs = zip(sentence.words, sentence.tags, strict=True)
    return list(dict.fromkeys(f"topic {word}" for word, tag in pairs if tag in ("NN", "VB", "JJ")))


def link_cues(
    sentence: Sentence, start: int, end: int, briefly: bool = False
) -> tuple[list[str], list[str]]:
    """The outline of a link, from its path to its wording, and its details or the chief ones."""
    words, tags = sentence.words, sentence.tags
    route = sentence.direct(start, end)
    labels = [label for label, _ in route] or ["="]
    inner = [words[node] for _, node in route[:-1]]
    path, first, last = "".join(labels), labels[0], labels[-1]
    side, tag = "-" if end < start else "+", sentence.graph.nodes[start].tag
    between = words[min(start, end) + 1 : max(start, end)]
    wording = _wording(between, side)
    outline = [
        f"p {path}",
        f"pw {path} {' '.join(inner)}",
        f"f {first} {tag}",
        f"b {wording}",
        f"pt {path} {tag} {side}",
        f"fw {first} {inner[:1]}",
        f"d {band(end - start)}",
        f"h {len(route)}",
        f"a {words[end]}",
    ]
    whole = sentence.routes(start).get(end, ())
    details = [
        f"raw {''.join([label for label, _ in whole])}",
        f"pg {path} {[tags[node] for _, node in route]}",
        f"pa {path} {words[end]}",
        f"fl {first} {last} {len(route)}",
    ]
    if briefly:
        return outline, details
    details += [
        f"fs {first} {side}",
        f"lw {last} {inner[-1:]}",
        f"dirs {[label[0] for label in labels]} {side}",
        f"names {min(between.count(NAME), 4)} {side}",
        f"next {side} {between[:1]} {tag}",
        f"last {side} {between[-1:]}",
        f"ends {side} {between[:1]} {between[-1:]}",
        f"verbs {side} {min(tags[min(start, end) + 1 : max(start, end)].count('VB'), 3)} {tag}",
    ]
    details += [f"e {label}" for label, _ in whole]
    for (arriving, leaving), word in zip(pairwise(labels), inner, strict=True):
        details += (
            f"i {word}",
            f"ee {arriving}{leaving}",
            f"we {word} {leaving}",
            f"ewe {arriving} {word} {leaving}",
        )
    details += [f"ww {one} {other}" for one, other in pairwise(inner)]
    # One route is followed, but an enriched graph often has others that are as short, or nearly.
    reached = sentence.routes(start)
    for label, other in sentence.steps[end]:
        if other in reached and len(reached[other]) <= len(whole):
            details.append(f"via {sentence.branch(start, other)} {words[other]} {label}")
    details.append(f"tags {_wording(tags[min(start, end) + 1 : max(start, end)], side)} {tag}")
    details += [f"own {first} {label}" for label, _ in sentence.steps[start] if label != first]
    if len(between) <= 8:
        details += [f"in {side} {word}" for word in dict.fromkeys(between)]
    return outline, details


def _wording(between: list[str], side: str) -> str:
    """The words or tags between two words if they are few, with a list of names counted as one."""
    short: list[str] = []
    for word in between:
        if word not in _SLIGHT:
            word = NAME if word in _LIST_WORDS else word
            if not short or short[-1] != word:
                if len(short) == 4:
                    return f"{side} …"
                short.append(word)
    return f"{side} {' '.join(short)}"
