from itertools import combinations

import pytest
from PySide6.QtWidgets import QMainWindow

from asm_desktop.extraction.extractor import Extractor
from asm_desktop.matching.comparison import compare
from asm_desktop.ui.actions.commands import Commands
from asm_desktop.ui.graphs.comparison import GraphComparison
from asm_desktop.ui.graphs.diagram import Diagram, DiagramEdge, DiagramNode
from asm_desktop.ui.graphs.match_diagrams import Compared, Pairing
from asm_desktop.ui.graphs.view import GraphView
from tests.written import written


@pytest.fixture
def graphs(qtbot):
    source = written("[IL-2]/NN/nn/2 expression/NN/root/0")
    patterns = source.patterns(
        source.event("Gene_expression", "expression", Theme="IL-2"), threshold=20
    )
    sentence = written(
        "We/PRP/nsubj/2 saw/VBD/root/0 the/DT/det/4 "
        "expression/NN/dobj/2 of/IN/prep/4 [CD23]/NN/pobj/5"
    )
    (suggestion,) = Extractor(patterns).suggest([sentence.graph])[0].suggestions
    match = suggestion.matches[0]
    pairs = compare(match, sentence.graph, patterns.style.rules)
    qtbot.addWidget(window := QMainWindow())
    made = GraphComparison(Commands(window))
    qtbot.addWidget(made)
    made.resize(900, 400)
    made.show()
    made.show_pairing(
        Pairing(sentence.document.text, sentence.graph, suggestion.event, (Compared(match, pairs),))
    )
    yield made  # the window holds its actions meanwhile


def tones(view):
    return {node.word: node.tone for node in view.diagram.nodes}


def test_matched_nodes_share_a_colour_and_differing_edges_are_marked(graphs):
    assert tones(graphs.sentence) == {"saw": "", "expression": "trigger", "CD23": "theme"}
    assert tones(graphs.pattern) == {"expression": "trigger", "any Protein": "theme"}
    assert [edge.label for edge in graphs.sentence.diagram.edges if edge.differs] == ["“of”"]
    assert [edge.label for edge in graphs.pattern.diagram.edges if edge.differs] == ["compound"]


def test_the_whole_parse_comes_on_request(graphs):
    graphs.switch_extent()
    assert set(tones(graphs.sentence)) == {"We", "saw", "the", "expression", "CD23"}


def test_hovering_lights_the_partner_and_names_the_words(qtbot, graphs):
    item = next(each for each in graphs.pattern.node_items if each.node.tone == "theme")
    with qtbot.waitSignal(graphs.hovered) as hover:
        qtbot.mouseMove(graphs.pattern.viewport(), graphs.pattern.mapFromScene(item.box.center()))
    assert [each.node.word for each in graphs.sentence.node_items if each.lit] == ["CD23"]
    assert hover.args == [item.node.span]


def test_zooming_and_fitting(graphs):
    fitted = graphs.sentence.transform().m11()
    graphs.zoom(2)
    assert graphs.sentence.transform().m11() == pytest.approx(2 * fitted)
    graphs.fit()
    assert graphs.sentence.transform().m11() == pytest.approx(fitted)


@pytest.mark.parametrize("sideways", [False, True])
def test_any_words_and_any_edges_are_laid_out_apart(qtbot, sideways):
    words = ["<<TABLE>>", 'a"b\\N', "𝛼🧬", "x" * 300, "<b>bold</b>"]
    nodes = tuple(DiagramNode(at, word, at) for at, word in enumerate(words))
    links = [(0, 1), (0, 1), (1, 2), (2, 0), (3, 3)]
    view = GraphView("Graph")
    qtbot.addWidget(view)
    view.show_diagram(Diagram(nodes, tuple(DiagramEdge(a, b, "<\\>") for a, b in links)), sideways)
    assert [item.node.word for item in view.node_items] == words
    assert not any(a.box.intersects(b.box) for a, b in combinations(view.node_items, 2))
    assert not view.grab().isNull()


def test_a_link_that_both_paths_have_is_not_marked_as_differing():
    source = written("[IL-2]/NN/nn/2 expression/NN/root/0")
    patterns = source.patterns(
        source.event("Gene_expression", "expression", Theme="IL-2"), threshold=20
    )
    sentence = written("expression/NN/root/0 of/IN/prep/1 [CD23]/NN/nn/4 chains/NNS/pobj/2")
    (suggestion,) = Extractor(patterns).suggest([sentence.graph])[0].suggestions
    match = suggestion.matches[0]
    seen, own = Compared(match, compare(match, sentence.graph, patterns.style.rules)).differing
    assert [edge.label for edge in seen] == ["prep_of"]
    assert not own
