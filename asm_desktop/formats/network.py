"""Who acts on whom, and who is together with whom, as GraphML for Cytoscape or Gephi."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any, BinaryIO

from asm_desktop.annotations.document import Document, Entity
from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.trees import EventTree
from asm_desktop.formats.bioc.files import NOT_IN_XML
from asm_desktop.formats.losses import Losses
from asm_desktop.formats.statements import Statements, affected_entities


def write_graphml(documents: Iterable[Document], stream: BinaryIO, losses: Losses) -> None:
    import networkx as nx

    nodes: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {}
    edges: dict[tuple[str, ...], dict[str, Any]] = {}

    def node(entity: Entity, words: Statements) -> str:
        name, identifier = words.name(entity), words.identifiers(entity)
        data = {"label": name, "type": entity.type, "identifier": identifier}
        return nodes.setdefault((entity.type, identifier or name), (f"n{len(nodes)}", data))[0]

    for document in documents:
        words = Statements(document)
        for event in event_trees(document).values():
            pairs = list(_pairs(event))
            losses.add("event", "linking no two entities", not pairs)
            # A negated sub-event changes what an edge says as much as a negated event does.
            flags = "; ".join(
                sorted({flag for each in event.walk() for flag in each.modifications})
            )
            through = "; ".join(
                f.event.type for f in event.fillers if f.event and f.role == "Theme"
            )
            for relation, source, target in pairs:
                ends = [node(source, words), node(target, words)]
                key = (*(sorted(ends) if relation == "with" else ends), relation, event.type)
                data = {"relation": relation, "type": event.type, "of": through}
                data |= {"modifications": flags, "statement": words.event(event)}
                first = {"sentence": words.sentence(event), "events": 0, "documents": {}}
                edge = edges.setdefault((*key, through, flags), data | first)
                edge["events"] += 1
                edge["documents"][document.id] = None
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from((id, _legal(data)) for id, data in nodes.values())
    for number, (ends_and_kind, edge) in enumerate(edges.items()):
        listed = _legal(edge | {"documents": "; ".join(edge["documents"])})
        graph.add_edge(ends_and_kind[0], ends_and_kind[1], f"e{number}", **listed)
    nx.write_graphml(graph, stream)


def _pairs(event: EventTree) -> Iterator[tuple[str, Entity, Entity]]:
    """A Cause acts on a Theme; entities that are Themes of one event are with each other."""
    causes = [e for each in event.fillers if each.role == "Cause" for e in affected_entities(each)]
    themes = [each for each in event.fillers if each.role == "Theme"]
    for cause, theme in product(causes, (e for each in themes for e in affected_entities(each))):
        yield "acts on", cause, theme
    for one, other in combinations((each.entity for each in themes if each.entity), 2):
        yield "with", one, other


def _legal(data: dict[str, Any]) -> dict[str, Any]:
    return {k: NOT_IN_XML.sub(" ", v) if isinstance(v, str) else v for k, v in data.items()}
