"""Why there is no event to show, and what to do about it."""

from functools import partial

from asm_desktop.ui.desk import Desk
from asm_desktop.ui.look.empty import EmptyState, Remedy


def explain_absence(desk: Desk, state: EmptyState) -> None:
    def remedies(**titles: str) -> list[Remedy]:
        return [(title, partial(desk.commands.run, id)) for id, title in titles.items()]

    queue, place = desk.session.queue, desk.place
    if not place.document and desk.jobs.turn_is_taken:
        state.say("hourglass-medium", "Reading your files", "The first document will appear here.")
    elif not place.document:
        state.say(
            "file-plus",
            "This project has no documents yet",
            "Drop files or folders here: plain text, BioNLP standoff, brat, BioC or PubTator.",
            remedies(
                **{"import": "Import files"}, paste="Paste an abstract", fetch="Fetch from PubMed"
            ),
        )
    elif not queue.document(place.document).ready:
        if desk.session.background.paused:
            advice = "Parsing was stopped before it reached this document."
            state.say("pause-circle", "Not parsed yet", advice, [("Resume", desk.jobs.resume)])
        else:
            advice = (
                "Its suggestions appear as soon as it is parsed. The very first run takes longer."
            )
            state.say("hourglass-medium", "Reading this document", advice)
    elif place.is_filtered:
        widen = ("Look in all documents", lambda: place.filter(place.filters, True))
        state.say(
            "funnel",
            "No event here passes the filters",
            "The search counts as a filter too.",
            [("Clear filters", place.clear_filters), *([] if place.everywhere else [widen])],
        )
    else:
        state.say(
            "magnifying-glass",
            "Nothing is suggested in this document",
            "Add any event that you see, and its pattern is tried on every other document. "
            "The slider under the queue shows less certain suggestions.",
            remedies(add_event="Add an event", next_document="Next document"),
        )
