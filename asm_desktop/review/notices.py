"""What commands return, and what the session tells its listeners."""

from collections.abc import Callable

from msgspec import Struct

from asm_desktop.annotations.document import Entity
from asm_desktop.common.errors import UserError
from asm_desktop.review.items import Item


class Outcome(Struct, frozen=True):
    """A command is on disk. What it taught follows as `Learned`."""

    entry: str  # its row in the history
    line: str
    item: Item | None = None  # the event that it added, corrected, or took back
    entity: Entity | None = None  # the entity that it added or corrected


class Changed(Struct, frozen=True):
    """These documents are new or their items or annotations differ."""

    documents: frozenset[str]
    setup: bool = False  # so do the pattern set, the schema, the cut or the warnings


class Learned(Struct, frozen=True):
    """What the latest decisions did to the patterns and to the suggestions above the cut."""

    line: str  # whole, beginning with the last decision's own line
    came: tuple[Item, ...] = ()
    went: tuple[Item, ...] = ()
    patterns: tuple[int, ...] = ()


Notice = Changed | Learned
Listener = Callable[[Notice], None]


class StandingOn(UserError):
    """Accepted events would fall too. Nothing was done; ask, then pass `cascade=True`."""

    def __init__(self, message: str, items: tuple[Item, ...]) -> None:
        super().__init__(message)
        self.items = items
