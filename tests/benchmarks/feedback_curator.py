"""A simulated curator, who answers from gold through the same calls that the window makes."""

from collections import Counter

from msgspec.structs import replace

from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.trees import found_entity
from asm_desktop.common.errors import UserError
from asm_desktop.review.items import Status
from asm_desktop.review.queue import Query
from asm_desktop.review.sheets import sentence_at
from asm_desktop.review.state.rewriting import rewritten

UNDECIDED = frozenset({Status.UNDECIDED})
# An action is one selection in the text, one pick from a list, or one command key.
ACTIONS = {
    "verdict": 1,
    "complete": 1,
    "modification": 1,
    "runner-up": 2,  # open the list, pick
    "doubtful": 2,  # the same, from the list of what the queue leaves out
    "new event": 4,  # open the editor, pick the trigger, pick the type, confirm
    "first argument": 1,  # the editor asks for it unbidden
    "edit": 2,  # open the editor, confirm
    "type": 2,  # a key, then a pick; so too for the next three
    "trigger": 2,
    "argument": 2,  # added or replaced
    "removed argument": 2,
    "site": 1,  # select its words, on top of being an argument
}


def cost(moves):
    return sum(ACTIONS[name] * count for name, count in moves.items())


def depth(event):
    return 1 + max(map(depth, event.sub_events), default=0)


def catch_up(session, lanes=("parsing", "suggestions")):
    """Run the background's jobs, leaving those of other lanes for later."""
    while jobs := session.background.jobs(lanes):
        for job in jobs:
            job.run()


class Answers:
    """One document's gold events, in which equivalent entities count as one."""

    def __init__(self, gold):
        self._same = {member: group[0] for group in gold.equivalences for member in group}
        trees = (
            rewritten(tree, lambda e: e if e.given else found_entity(e.type, e.span))
            for tree in event_trees(gold).values()
        )
        self.missing = {self.signature(tree): tree for tree in trees}
        self.accepted = {}

    def arguments(self, event):
        return frozenset(
            (f.role, self.signature(f.event) if f.event else self._entity(f.entity), f.part_of)
            for f in event.fillers
        )

    def signature(self, event):
        return event.type, event.trigger, self.arguments(event), event.modifications

    def take(self, event):
        for each in event.walk():
            self.missing.pop(self.signature(each), None)
            self.accepted[self.signature(each)] = each

    def on_accepted(self, event):
        return rewritten(event, event=lambda each: self.accepted.get(self.signature(each), each))

    def by_hand(self, event):
        """The moves that enter an event, and any of its sub-events that are still missing."""
        moves = Counter()
        for each in {self.signature(e): e for e in event.walk()}.values():
            if self.signature(each) not in self.accepted:
                moves += Counter({"new event": 1, "modification": len(each.modifications)})
                moves += _argument_moves(each.fillers)
                if each.fillers:
                    moves.update({"argument": -1, "first argument": 1})
        return moves

    def corrections(self, event, wanted):
        have, want = self.arguments(event), self.arguments(wanted)
        new = [
            f for f in wanted.fillers if not self.arguments(replace(wanted, fillers=(f,))) <= have
        ]
        moves = _argument_moves(new) + Counter(
            {
                "type": event.type != wanted.type,
                "trigger": event.trigger != wanted.trigger,
                "removed argument": max(0, len(have) - len(want)),
            }
        )
        flags = {*event.modifications} ^ {*wanted.modifications}
        return moves + Counter({"edit": bool(moves), "modification": len(flags)})

    def _entity(self, entity):
        return self._same.get(entity.id, entity.id) if entity.given else entity.span


def _argument_moves(fillers):
    sites = sum(bool(each.entity and not each.entity.given) for each in fillers)
    return Counter({"argument": len(fillers), "site": sites})


def moves_by_hand(gold):
    answers, moves = Answers(gold), Counter(complete=1)
    for event in sorted(answers.missing.values(), key=depth):
        moves += answers.by_hand(event)
        answers.take(event)
    return moves


class Curator:
    """It works through a sentence from its simplest events up, and never errs.

    Its methods yield after each decision, so that the caller can let the background catch up.
    """

    def __init__(self, session, gold, perform=lambda command, *arguments: command(*arguments)):
        self.session = session
        self._perform = perform
        self.moves = Counter()
        self.refused = 0  # gold events that the schema doesn't allow
        self.answers = {document.id: Answers(document) for document in gold}

    def document(self, id):
        for at in range(len(self.session.views.document(id).sentences)):
            yield from self._sentence(id, at)
        self._perform(self.session.decisions.complete, id)
        self.moves["complete"] += 1
        yield

    def _sentence(self, id, at):
        session, answers = self.session, self.answers[id]
        starts = [span.start for span in session.views.document(id).sentences]
        while True:
            items = [i for i in session.queue.items(Query(id, UNDECIDED)) if i.sentence == at]
            offered = [(item, session.views.event(item)) for item in items]
            missing = [
                e for e in answers.missing.values() if sentence_at(starts, e.trigger.start) == at
            ]
            wanted = min(missing, key=depth, default=None)
            if offered and (wanted is None or depth(offered[0][1]) <= depth(wanted)):
                self._judge(*offered[0], missing, {answers.signature(e) for _, e in offered})
            elif wanted:
                self._enter(id, wanted, self._adding(id, wanted), session.events.add, id)
            else:
                return
            yield

    def _adding(self, id, wanted):
        """The moves that add an event: a pick among the doubtful ones if it is there."""
        session, answers = self.session, self.answers[id]
        for item in session.choices.doubtful(id):
            event = session.views.event(item)
            flags = {*event.modifications} ^ {*wanted.modifications}
            same = replace(event, modifications=wanted.modifications)
            if answers.signature(same) == answers.signature(wanted):
                return Counter(doubtful=1, modification=len(flags))
        return answers.by_hand(wanted)

    def _judge(self, item, event, missing, offered):
        session, answers = self.session, self.answers[item.document]
        if answers.signature(event) in answers.missing:
            self._perform(session.decisions.accept, [item])
            answers.take(event)
            self.moves["verdict"] += 1
            return
        others = {
            answers.signature(session.views.event(i)) for i in session.choices.runners_up(item)
        }
        options = []
        for wanted in missing:
            grounded = all(answers.signature(sub) in answers.accepted for sub in wanted.sub_events)
            unseen = answers.signature(wanted) not in offered
            if grounded and unseen and wanted.trigger.overlaps(event.trigger):
                ways = [answers.corrections(event, wanted)]
                ways += [Counter(["runner-up"])] * (answers.signature(wanted) in others)
                moves = min(ways, key=cost)
                if cost(moves) <= cost(answers.by_hand(wanted)):
                    options.append((moves, wanted))
        if options:
            moves, wanted = min(options, key=lambda option: cost(option[0]))
            self._enter(item.document, wanted, moves, session.events.correct, item)
        else:
            self._perform(session.decisions.reject, [item])
            self.moves["verdict"] += 1

    def _enter(self, id, wanted, moves, command, place):
        answers = self.answers[id]
        self.moves += moves
        try:
            self._perform(command, place, answers.on_accepted(wanted))
        except UserError:
            self.refused += 1
        answers.take(answers.on_accepted(wanted))
