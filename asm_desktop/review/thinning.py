"""Listings as the queue keeps them. Most suggestions lie far under the cut, and stay on disk."""

import sys
from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from asm_desktop.project.store import Project
from asm_desktop.review.items import SUGGESTED, Item
from asm_desktop.review.sheets import Listing

_MARGIN = 0.05  # the cut may fall this far, as it does when a model is refreshed, with no reading


def through_cut(items: Collection[Item], cut: float) -> list[Item]:
    """A flag is a promise to come back, so the cut hides no flagged item."""
    return [i for i in items if i.confidence >= cut or i.status not in SUGGESTED or i.flagged]


def thinned(listing: Listing, cut: float, shared: dict[object, Any]) -> Listing:
    """Without what lies well under the cut, and with one copy of each value that repeats."""
    one, text, floor = shared.setdefault, sys.intern, cut - _MARGIN
    items = [
        replace(
            item,
            document=text(item.document),
            type=text(item.type),
            trigger=text(item.trigger),
            entities=text(item.entities),
            patterns=one((int, item.patterns), item.patterns),
            distances=one((float, item.distances), item.distances),
        )
        for item in through_cut(listing.items, floor)
    ]
    used = {item.sentence for item in items}
    return replace(
        listing,
        items=tuple(items),
        sentences=tuple([each if at in used else "" for at, each in enumerate(listing.sentences)]),
        floor=floor if len(items) < len(listing.items) else 0.0,
    )


def stored_listings(project: Project, cut: float) -> Iterator[tuple[str, Listing]]:
    shared: dict[object, Any] = {}
    for id, listing in project.all_cached("listings", Listing):
        yield id, thinned(listing, cut, shared)
