"""A text and its annotations, linked by id as files write them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

# The attribute in which a predicted event carries its confidence.
CONFIDENCE = "Confidence"


class Span(Struct, frozen=True, order=True, array_like=True):
    """Code points from `start` up to, but not including, `end`."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Entity(Struct, frozen=True, omit_defaults=True):
    id: str
    type: str
    span: Span  # from the first fragment to the last
    fragments: tuple[Span, ...] = ()  # only when discontinuous
    given: bool = True  # False for one found along with the events, such as a site in an .a2 file


class Trigger(Struct, frozen=True, omit_defaults=True):
    id: str
    type: str
    span: Span
    fragments: tuple[Span, ...] = ()


class Argument(Struct, frozen=True):
    role: str  # as written, with its number: Theme2
    target: str  # the id of an entity or an event


class Event(Struct, frozen=True, omit_defaults=True):
    id: str
    type: str
    trigger: Trigger
    arguments: tuple[Argument, ...] = ()


class Attribute(Struct, frozen=True, omit_defaults=True):
    """A flag or value on an annotation. A flag on an event is a modification, such as Negation."""

    id: str
    type: str
    target: str
    value: str = ""


class Relation(Struct, frozen=True, omit_defaults=True):
    id: str
    type: str
    arguments: tuple[Argument, ...] = ()


class Reference(Struct, frozen=True, omit_defaults=True):
    """A normalisation: the database entry that an annotation names."""

    id: str
    target: str
    identifier: str
    name: str = ""
    type: str = "Reference"


class Note(Struct, frozen=True, omit_defaults=True):
    id: str
    target: str
    text: str
    type: str = "AnnotatorNotes"


class Token(Struct, frozen=True, omit_defaults=True):
    """A word of a parse that came with the file."""

    id: str
    span: Span
    tag: str = ""
    lemma: str = ""


class Dependency(Struct, frozen=True):
    id: str
    governor: str  # the id of a token
    dependent: str
    label: str


class Infon(Struct, frozen=True, omit_defaults=True):
    key: str
    value: str
    is_json: bool = False  # the file held a number, list or object, which `value` spells out


class Passage(Struct, frozen=True, omit_defaults=True):
    """A title, a paragraph or, inside one of those, a sentence."""

    span: Span
    offset: int  # where its file says that it starts, which need not be `span.start`
    infons: tuple[Infon, ...] = ()
    sentences: tuple["Passage", ...] = ()
    has_text: bool = True  # False when only its sentences carry text, or nothing does


class Collection(Struct, frozen=True, omit_defaults=True):
    """The heading of a BioC file."""

    source: str = ""
    date: str = ""
    key: str = ""
    infons: tuple[Infon, ...] = ()


class Detail(Struct, frozen=True, omit_defaults=True):
    """How a file wrote one annotation, so that the same format writes it that way again."""

    target: str
    format: str
    home: str = ""  # the file, passage or track that held it
    infons: tuple[Infon, ...] = ()
    written_id: str | None = None  # when the file's own id was missing or repeated
    role: str = ""  # when this is about one argument of the target


class Aside(Struct, frozen=True, omit_defaults=True):
    """Something that could not be understood or placed, kept as written for its own format."""

    format: str
    kind: str  # annotation, event, relation, attribute or field
    content: str
    home: str = ""
    ids: tuple[str, ...] = ()  # its own, then those that it refers to


class Document(Struct, frozen=True, omit_defaults=True):
    id: str
    text: str
    entities: tuple[Entity, ...] = ()
    events: tuple[Event, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    equivalences: tuple[tuple[str, ...], ...] = ()
    relations: tuple[Relation, ...] = ()
    references: tuple[Reference, ...] = ()
    notes: tuple[Note, ...] = ()
    # The event types whose every event is annotated here, so that an absent one is wrong.
    # None stands for "whichever types its corpus annotates"; `with_coverage` settles that.
    complete_types: tuple[str, ...] | None = ()
    corpus: str = ""  # the folder, archive or collection that it was read from
    predicted_by: str = ""  # the pattern set whose unreviewed predictions its events are
    passages: tuple[Passage, ...] = ()
    tokens: tuple[Token, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    infons: tuple[Infon, ...] = ()
    collection: Collection = Collection()
    details: tuple[Detail, ...] = ()
    aside: tuple[Aside, ...] = ()

    @property
    def given_entities(self) -> tuple[Entity, ...]:
        return tuple(entity for entity in self.entities if entity.given)

    @property
    def confidences(self) -> dict[str, str]:
        """As written, by the id of each event that has one."""
        return {each.target: each.value for each in self.attributes if each.type == CONFIDENCE}

    @property
    def triggers(self) -> tuple[Trigger, ...]:
        return tuple({event.trigger.id: event.trigger for event in self.events}.values())

    @property
    def links(self) -> tuple[Event | Relation, ...]:
        return (*self.events, *self.relations)

    @property
    def comments(self) -> tuple[Attribute | Reference | Note, ...]:
        return (*self.attributes, *self.references, *self.notes)

    @property
    def ids(self) -> set[str]:
        """The id of everything that can be referred to."""
        spans = (self.entities, self.triggers, self.tokens)
        groups = (*spans, self.links, self.comments, self.dependencies)
        return {each.id for group in groups for each in group}


def with_coverage(documents: Sequence[Document]) -> list[Document]:
    """Name the types that each corpus document is complete for: those its corpus annotates."""
    annotated: defaultdict[str, set[str]] = defaultdict(set)
    for document in documents:
        annotated[document.corpus].update(event.type for event in document.events)
    return [
        replace(document, complete_types=tuple(sorted(annotated[document.corpus])))
        if document.complete_types is None
        else document
        for document in documents
    ]


def first_equivalents(groups: Iterable[Sequence[str]]) -> dict[str, str]:
    """For each entity that has equivalents, the first id of its group."""
    return {member: group[0] for group in groups for member in group}
