import pytest
from msgspec.structs import replace

from asm_desktop.extraction.extractor import Extractor
from asm_desktop.patterns.files import decode_patterns, encode_patterns, load_patterns
from asm_desktop.patterns.isomorphism import shape
from asm_desktop.patterns.merging import with_fixed
from asm_desktop.patterns.notation import NotationError, read_pattern, write_pattern
from asm_desktop.patterns.pattern import RULE, SWITCHED_OFF
from tests.review.desk import expression_in, expression_of, starting_patterns
from tests.written import written

PATTERNS = starting_patterns()
FIRST = PATTERNS.patterns[0]


def finds(text, notation):
    only = replace(PATTERNS, patterns=(read_pattern(text, PATTERNS, FIRST),))
    extractor = Extractor(decode_patterns(encode_patterns(only), "file"))
    return len(extractor.find(written(notation).graph).suggestions)


@pytest.mark.parametrize("name", ["genia", "cancer", ""])
def test_what_is_written_reads_back_as_the_same_pattern(name):
    patterns = load_patterns(name) if name else PATTERNS
    rules, other = patterns.style.rules, patterns.patterns[0]
    for pattern in patterns.patterns[:: 15 if name else 1]:
        text = write_pattern(pattern, patterns)
        assert read_pattern(text, patterns, pattern) == pattern
        assert shape(read_pattern(text, patterns, other), rules) == shape(pattern, rules), text


def test_alternatives_match_each_word_and_label_exactly():
    text = "Gene_expression within 0\n*expression|synthesis/NN -prep_of|prep_in-> [Theme Protein]"
    assert finds(text, expression_of("A")) == finds(text, expression_in("A")) == 1
    assert finds(text, expression_of("A").replace("expression", "synthesis")) == 1
    assert not finds(text, expression_of("A").replace("of/", "by/"))
    assert not finds(text, expression_of("A").replace("expression", "loss"))


def test_an_optional_word_may_be_absent_at_a_price():
    text = "Gene_expression within {}\n[Theme Protein] <-prep_of- *expression/NN -amod-> high/JJ{}"
    assert finds(text.format(4, "?"), expression_of("A"))
    assert not finds(text.format(3, "?"), expression_of("A"))
    assert not finds(text.format(4, ""), expression_of("A"))


@pytest.mark.parametrize(
    ("text", "culprit", "message"),
    [
        ("Binding 5\n*bind/VB", "Binding 5", "Begin with"),
        ("Bonding within 5\n*bind/VB", "Bonding", "not an event type"),
        ("Binding within 99\n*bind/VB", "99", "at most 40"),
        ("Binding within 5\nbind/VB", "bind/VB", "star"),
        ("Binding within 5\n*bind/VB dobj [Theme Protein]", "dobj", "Expected a link"),
        ("Binding within 5\n*bind/VB -dobj->", "-dobj->", "needs a node"),
        ("Binding within 5\n*bind/VB -dobj-> [Cause Protein]", "Cause", "takes no Cause"),
        ("Binding within 5\n*bind/VB -dobj-> [Theme Gene]", "Gene", "can't be Gene"),
        ("Binding within 5\n*bind/VB -dobj-> [Theme Protein]?", "?", "can't be optional"),
        ("Binding within 5\n*bind -dobj-> [Theme Protein]", "*bind", "compare tags"),
        ("Binding within 5\n*bind/VB\nsite/NN", "site/NN", "No link leads"),
    ],
)
def test_an_error_points_at_its_place(text, culprit, message):
    with pytest.raises(NotationError, match=message) as raised:
        read_pattern(text, PATTERNS, FIRST)
    assert text[raised.value.start : raised.value.end] == culprit


def test_too_many_alternatives_are_refused():
    words = "|".join(f"w{at}" for at in range(20))
    with pytest.raises(NotationError, match="at most 200 ways"):
        read_pattern(f"Binding within 1\n*{words}/VB -dobj-> {words}/NN", PATTERNS, FIRST)


def test_a_new_set_keeps_what_was_pinned_or_switched_off():
    first, second, third, *_ = PATTERNS.patterns
    earlier = PATTERNS.with_patterns(
        [replace(first, pinned=True, threshold=1.0), replace(second, retired=SWITCHED_OFF)]
    )
    learned = replace(PATTERNS, patterns=(replace(second, id=7), replace(third, id=8)))
    kept = with_fixed(learned, earlier).by_id
    assert (kept[7].retired, kept[8].retired) == (SWITCHED_OFF, "")
    assert kept[9] == replace(first, id=9, pinned=True, threshold=1.0)


def test_a_rule_joins_a_new_set_beside_the_pattern_of_its_shape():
    rule = replace(FIRST, id=99, origin=RULE, pinned=True)
    kept = with_fixed(PATTERNS, PATTERNS.with_patterns([rule]))
    assert (kept.by_id[FIRST.id], kept.patterns[-1].origin) == (FIRST, RULE)


def test_a_pinned_ranked_pattern_is_no_looser_than_its_neighbours_in_a_plain_set():
    ranked = starting_patterns(ranked=True)
    pinned = replace(ranked.patterns[0], pinned=True, threshold=20.0)
    [kept] = [p for p in with_fixed(PATTERNS, ranked.with_patterns([pinned])).patterns if p.pinned]
    assert kept.threshold == PATTERNS.style.threshold_of(PATTERNS.schema.types[kept.type]) < 20
