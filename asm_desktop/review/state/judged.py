"""An event with what has been decided about it."""

from msgspec import Struct

from asm_desktop.annotations.trees import EventTree
from asm_desktop.project.changes import Fault
from asm_desktop.review.items import Status


class Judged(Struct, frozen=True):
    event: EventTree
    status: Status  # undecided, when another system proposed it
    origin: str = ""  # its id in the imported document
    number: int = 0  # the row of the log that decided it; 0 when it came that way
    fault: Fault = "event"
    remark: str = ""

    @property
    def accepted(self) -> bool:
        return self.status is Status.ACCEPTED

    @property
    def rejected(self) -> bool:
        return self.status is Status.REJECTED


def status_of(accepted: bool) -> Status:
    return Status.ACCEPTED if accepted else Status.REJECTED
