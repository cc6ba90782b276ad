import json
import shutil
import socket

import numpy as np
import pytest
import torch

from asm_desktop.annotations.document import Document, Entity, Span
from asm_desktop.common.errors import UserError
from asm_desktop.common.locations import RESOURCES
from asm_desktop.syntax.decoding import best_tree, cycles
from asm_desktop.syntax.graph import sentence_graphs
from asm_desktop.syntax.models import PROCESSORS, find_models
from asm_desktop.syntax.parser import Parser
from asm_desktop.syntax.recurrence import fuse_lstms
from asm_desktop.syntax.stanza_parser import StanzaParser
from asm_desktop.syntax.words import plain_lemma


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("ASM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("went to the network"))


def document(text, *names):
    spans = [Span(text.index(name), text.index(name) + len(name)) for name in names]
    return Document("d", text, tuple(Entity(f"T{n}", "Protein", s) for n, s in enumerate(spans)))


def edges(parser, document):
    [(_, parse)] = parser.parse([document])
    return {
        (graph.nodes[governor].word, label, graph.nodes[dependent].word)
        for graph in sentence_graphs(document, parse)
        for governor, label, dependent in graph.edges
    }


INDUCTION = document("A title 🧬 𝛼\r\nIL-4 induces the expression of CD 23.", "IL-4", "CD 23")
EXPECTED = {("induces", "nsubj", "IL-4"), ("expression", "prep_of", "CD 23")}


def test_parses_offline_and_never_twice(monkeypatch):
    assert edges(Parser(), INDUCTION) >= EXPECTED
    monkeypatch.setattr(StanzaParser, "parse", lambda *_: pytest.fail("parsed again"))
    assert edges(Parser(), INDUCTION) >= EXPECTED


def test_sentences_without_entities_wait_until_they_are_wanted():
    parser = Parser()
    [(_, partial)] = parser.parse([INDUCTION], entities_only=True)
    [(_, whole)] = parser.parse([INDUCTION])
    assert (len(partial.sentences), whole.sentences[1:]) == (1, partial.sentences)


def test_the_short_cut_finds_the_tree_that_stanzas_search_does():
    from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

    random = np.random.default_rng(0)
    searches = []
    for size in random.integers(2, 7, 200):
        scores = np.log(random.random((size, size)))
        np.fill_diagonal(scores, -np.inf)
        tree = best_tree(lambda own: searches.append(own) or chuliu_edmonds_one_root(own), scores)
        assert tree[1:].tolist() == chuliu_edmonds_one_root(scores)[1:].tolist()
    assert 0 < len(searches) < 200


def test_odd_texts_parse_and_a_damaged_cache_costs_nothing(tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "parses-2.sqlite").write_text("not a database")
    texts = [
        "",
        " \n",
        "x" * 3000,
        "\u200b\ufeff",
        "a\x0cb\u2028c\x85d",
        "See http://a.b/c_d - ---",
    ]
    parsed = list(Parser().parse([document(text) for text in texts]))
    assert [bool(parse.sentences) for _, parse in parsed[:3]] == [False, False, True]
    assert len(parsed) == len(texts)


def test_an_official_package_is_read_from_a_folder(tmp_path):
    for processor in PROCESSORS:
        (tmp_path / "en" / processor).mkdir(parents=True)
        shutil.copy(RESOURCES / f"parser/{processor}.pt", tmp_path / f"en/{processor}/genia.pt")
    english = {processor: {"genia": {}} for processor in PROCESSORS}
    english |= {"lang_name": "English", "packages": {"genia": dict.fromkeys(PROCESSORS, "genia")}}
    (tmp_path / "resources.json").write_text(json.dumps({"en": english}))
    models = find_models(f"genia@{tmp_path}")
    assert models.identity == "stanza-genia"
    assert edges(Parser(models), INDUCTION) >= EXPECTED


def test_missing_and_damaged_models_are_named(tmp_path):
    with pytest.raises(UserError, match=r"craft package is not in .*--download"):
        find_models("craft")
    with pytest.raises(UserError, match=r"lacks tokenize\.pt"):
        find_models(str(tmp_path))
    for processor in PROCESSORS:
        (tmp_path / f"{processor}.pt").write_text("damaged")
    with pytest.raises(UserError, match="can't load the parser"):
        edges(Parser(find_models(str(tmp_path))), INDUCTION)


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("phosphorylates", "VBZ", "phosphorylate"),
        ("Down-regulated", "VBN", "downregulate"),
        ("transfected", "VBN", "transfect"),
        ("analysis", "NNS", "analysis"),
    ],
)
def test_endings_that_the_lemmatiser_left_are_removed(word, tag, lemma):
    assert plain_lemma(word, word, tag) == lemma


def test_cycles_are_found_and_the_root_is_none():
    found = cycles(np.array([0, 2, 3, 1, 3, 0, 7, 6]))
    assert [np.flatnonzero(mask).tolist() for mask in found] == [[1, 2, 3], [6, 7]]


def test_a_stretch_without_entities_is_parsed_later_to_the_same_result():
    text = document("Cells were washed. Then IL-4 was added. They grew in flasks.", "IL-4")
    [(_, partial)] = Parser().parse([text], entities_only=True)
    [(_, finished)] = Parser().parse([text])
    [afresh] = StanzaParser(find_models()).parse([text], [None], entities_only=False)
    assert (partial.sentences, finished) == (afresh.sentences[1:2], afresh)


def test_two_folders_of_one_package_share_no_cached_parses(tmp_path):
    for name in "ab":
        (tmp_path / name / "en" / "pos").mkdir(parents=True)
        (tmp_path / name / "en" / "pos" / "model.pt").write_text(name)
        (tmp_path / name / "resources.json").write_text("{}")
    first, second = (find_models(f"genia@{tmp_path / name}") for name in "ab")
    assert (first.identity == second.identity, first.fingerprint == second.fingerprint) == (
        True,
        False,
    )


@pytest.mark.parametrize("has_start", [False, True])
def test_a_fused_lstm_gives_the_outputs_of_the_plain_one(has_start):
    torch.manual_seed(0)
    model = torch.nn.ModuleDict({"rnn": torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)})
    packed = torch.nn.utils.rnn.pack_sequence([torch.randn(length, 3) for length in (7, 4, 1)])
    start = tuple(torch.randn(2, 2, 3, 4)) if has_start else None
    plain, _ = model["rnn"](packed, start)
    fuse_lstms(model)
    fused, (last, _) = model["rnn"](packed, start)
    assert torch.allclose(fused.data, plain.data, atol=1e-6) and not len(last)
