"""What the window draws: a document, a sentence's graph, and the reasons for an event."""

from collections.abc import Callable
from typing import NamedTuple

from asm_desktop.annotations.document import Document, Span
from asm_desktop.annotations.trees import EventTree
from asm_desktop.review.background import Background
from asm_desktop.review.explanation import Explanation, story_of, support_of
from asm_desktop.review.items import Item, Status
from asm_desktop.review.jobs import Job
from asm_desktop.review.ledger import Ledger, Opened
from asm_desktop.review.state.assembling import with_current_entities


class DocumentView(NamedTuple):
    document: Document  # the text, the present entities, and what is said about those
    sentences: tuple[Span, ...]  # empty until it is parsed
    unconfirmed: frozenset[str]  # entities that were found, and that nobody has confirmed
    events: dict[str, EventTree]  # by key, whatever their status
    notes: dict[str, str]  # by an event's key or an entity's id


class Views:
    def __init__(self, ledger: Ledger, background: Background) -> None:
        self._ledger, self._background = ledger, background
        self._last: tuple[Opened, DocumentView] | None = None

    def document(self, id: str) -> DocumentView:
        opened = self._ledger.opened(id)
        if self._last is None or self._last[0] is not opened:
            work, sentences = opened.work, opened.sentences
            self._last = (
                opened,
                DocumentView(
                    with_current_entities(work),
                    sentences.spans if sentences else (),
                    frozenset(work.mentions.unconfirmed),
                    opened.events,
                    {key: text for key, text in work.marks["note"].items() if text},
                ),
            )
        return self._last[1]

    def event(self, item: Item) -> EventTree:
        return self._ledger.event(item)

    def explanation_job(self, item: Item) -> Job[Explanation]:
        """It may run beside any other job, and needs no other process."""
        event, opened = self._ledger.event(item), self._ledger.opened(item.document)
        sentences, engine, settings = (
            opened.sentences,
            self._background.engine,
            self._ledger.settings,
        )
        notes = [item.reason] if item.reason else []
        if item.status is not Status.REJECTED:
            notes += [f"It breaks the schema: {each}." for each in settings.violations(event)]
        if sentences is None:
            return _job(lambda: Explanation(event, notes=(*notes, "It has yet to be parsed.")))
        at = sentences.at(event.trigger.start)
        settled = sentences.settled(at)
        if engine is None:
            notes.append("Loading the patterns…")
            return _job(lambda: Explanation(event, sentences.graph(at), notes=tuple(notes)))
        parts = (filler for each in event.walk() for filler in each.fillers)
        if any(sentences.at(filler.span.start) != at for filler in parts):
            notes.append("An argument lies in another sentence, which patterns don't reach.")
        if at in opened.sheet.cut_short:
            notes.append("This sentence is too dense to search in full, so events may be missing.")

        def explained() -> Explanation:
            graph = sentences.graph(at)
            matches, reasons = support_of(settings.mapped_event(event), graph, settled, engine)
            stories = tuple(story_of(match, graph, engine) for match in matches)
            unmatched = [] if matches else ["No pattern matches this event."]
            return Explanation(event, graph, stories, reasons, (*notes, *unmatched))

        return _job(explained)


def _job(explained: Callable[[], Explanation]) -> Job[Explanation]:
    return Job("files", "Explaining", lambda *_: explained(), lambda explanation: explanation)
