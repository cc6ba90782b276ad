"""The keys that decide events and move through the queue."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from asm_desktop.annotations.schema import spoken
from asm_desktop.review.items import Item
from asm_desktop.review.notices import Outcome, StandingOn
from asm_desktop.review.shelf import MOST_AT_ONCE
from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.dialogs import ask
from asm_desktop.ui.tasks.runner import raise_unless_cancelled

# The modifications that have a key of their own, by action.
SWITCHES = {"negation": "Negation", "speculation": "Speculation"}


def confirming(desk: Desk, command: Callable[[bool], Outcome], advance: bool = True) -> None:
    """Run `command(cascade)`. If accepted events would fall with it, list them and ask first."""
    try:
        desk.done(command(False), advance)
    except StandingOn as standing:
        _ask_first(desk, standing, lambda: desk.done(command(True), advance))


def decide_many(
    desk: Desk, accepted: Sequence[Item], rejected: Sequence[Item], cascade: bool = False
) -> None:
    """At once if they lie in a few documents, and otherwise in a worker."""
    ids = {each.id for each in (*accepted, *rejected)}

    def is_among_them() -> bool:
        return desk.is_on_event() and desk.place.item is not None and desk.place.item.id in ids

    def done(outcome: Outcome) -> None:
        desk.done(outcome, advance=is_among_them())

    def failed(error: Exception) -> None:
        if isinstance(error, StandingOn):
            _ask_first(desk, error, partial(decide_many, desk, accepted, rejected, cascade=True))
        else:
            raise_unless_cancelled(error)

    decisions = desk.session.decisions
    if len({document for document, _ in ids}) <= MOST_AT_ONCE:
        confirming(desk, partial(decisions.decide, accepted, rejected, "event"), is_among_them())
    else:
        job = partial(decisions.decide_job, accepted, rejected, "event", cascade)
        desk.jobs.run_in_turn(job, done, failed)


def _ask_first(desk: Desk, standing: StandingOn, agreed: Callable[[], object]) -> None:
    lines = [f"{spoken(each.type)} “{each.trigger}”: {each.arguments}" for each in standing.items]
    message = f"{standing} You can undo it afterwards."
    ask(desk.window, "Other annotations stand on this", message, "Go ahead", agreed, lines)


def bind_decisions(desk: Desk) -> None:
    place, decisions, history = desk.place, desk.session.decisions, desk.session.history

    def current() -> Item:
        assert place.item is not None
        return place.item

    def reject(fault: Literal["event", "entity", "parse"]) -> None:
        item = current()
        confirming(desk, lambda cascade: decisions.reject([item], fault, cascade))

    def complete() -> None:
        wanted = not desk.session.queue.document(place.document).complete
        desk.done(decisions.complete(place.document, wanted))

    desk.bind(
        {
            "accept": lambda: desk.done(decisions.accept([current()]), advance=True),
            "reject": partial(reject, "event"),
            "reject_entity": partial(reject, "entity"),
            "reject_parse": partial(reject, "parse"),
            "skip": lambda: desk.done(decisions.skip(current()), advance=True),
            "flag": lambda: desk.done(decisions.flag(current(), not current().flagged)),
        },
        desk.is_on_event,
    )
    desk.bind(
        {
            "complete": complete,
            "next": partial(place.step, 1),
            "previous": partial(place.step, -1),
            "next_document": partial(place.step_document, 1),
            "previous_document": partial(place.step_document, -1),
        },
        lambda: desk.is_reviewing() and place.document,
    )
    bind_switches(desk, partial(switch, desk), desk.is_on_event)
    desk.bind(
        {"undo": lambda: desk.done(history.undo())}, lambda: history.can_undo and not desk.editing
    )
    desk.bind(
        {"redo": lambda: desk.done(history.redo())}, lambda: history.can_redo and not desk.editing
    )


def bind_switches(desk: Desk, handler: Callable[[str], object], when: Callable[[], bool]) -> None:
    def can_switch(name: str) -> bool:
        return when() and name in desk.session.setup.schema.modifications

    for id, name in SWITCHES.items():
        desk.bind({id: partial(handler, name)}, partial(can_switch, name))


def switch(desk: Desk, modification: str) -> None:
    if item := desk.place.item:
        wanted = modification not in item.modifications
        desk.done(desk.session.events.modify(item, modification, wanted))
