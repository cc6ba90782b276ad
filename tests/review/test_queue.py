import pytest

from asm_desktop.project import log
from asm_desktop.review.items import Status
from asm_desktop.review.queue import Query
from tests.review.desk import INDUCTION, binds, expression_in, expression_of, induces, secretes


@pytest.fixture
def queue(desk):
    desk.add(a=[expression_in("CD4"), induces("IL-4", "CD23")], b=expression_of("CD8"))
    desk.accept("b")
    return desk.session.queue


def names(items):
    return [item.entities.replace("\t", "+") for item in items]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query(), ["CD4", "CD23", "CD23+IL-4", "CD8"]),
        (Query(document="b"), ["CD8"]),
        (Query(type=INDUCTION), ["CD23+IL-4"]),
        (Query(statuses=frozenset({Status.ACCEPTED})), ["CD8"]),
        (Query(entity="cd23"), ["CD23", "CD23+IL-4"]),
        (Query(entity="induces"), []),
        (Query(text="INDUCES"), ["CD23", "CD23+IL-4"]),
        (Query(text="%"), []),
        (Query(order="confident"), ["CD4", "CD23", "CD8", "CD23+IL-4"]),
    ],
)
def test_filters_and_orders(queue, query, expected):
    assert names(queue.items(query)) == expected


def test_documents_with_widespread_unknown_words_come_first_until_one_is_worked_on(desk):
    known = expression_of("CD4")
    secreting = {f"s{n}": [known, secretes(f"IL-{n}")] for n in range(3)}
    binding = {f"b{n}": [known, binds(f"A{n}", "B")] for n in range(3)}
    desk.add(a=known, **binding, **secreting)

    def order():
        return [item.document for item in desk.session.queue.items(Query(order="informative"))]

    assert order() == ["s0", "s1", "s2", "b0", "b1", "b2", "a"]
    desk.accept("s0")
    assert order() == ["s0", "b0", "b1", "b2", "s1", "s2", "a"]
    desk.settle(desk.session.decisions.complete("s0"))
    assert order()[-2:] == ["a", "s0"]


def test_a_patterns_matches_make_a_concordance_with_decided_ones_in_place(queue):
    [pattern] = queue.items(Query("b"))[0].patterns
    lines = queue.concordance(queue.items(Query(pattern=pattern)))
    assert [line[1:] for line in lines] == [
        ("", "expression", " in CD4"),
        ("IL-4 induces ", "expression", " of CD23"),
        ("IL-4 ", "induces", " expression of CD23"),
        ("", "expression", " of CD8"),
    ]


def test_the_cut_hides_only_undecided_events_and_is_remembered_with_the_place(desk, queue):
    desk.session.decisions.flag(queue.items()[0])
    queue.set_cut(0.9)
    desk.session.remember("place", ["a", 3])
    desk.reopen()
    assert names(desk.session.queue.items()) == ["CD4", "CD8"]
    assert len(desk.session.queue.items(Query(below_cut=True))) == 4
    assert desk.session.recall("place") == ["a", 3]


def test_progress_counts_events_per_hour_without_the_breaks(desk, monkeypatch):
    desk.add(a=[expression_of(f"CD{n}") for n in range(8)])
    times = ["09:00:00", "09:00:10", "09:00:20", "09:00:30", "13:00:00", "13:00:10", "13:00:20"]
    for item, time in zip(desk.items(), times, strict=False):
        monkeypatch.setattr(log, "now", lambda time=time: f"2026-01-05T{time}+00:00")
        desk.session.decisions.accept([item])
    assert desk.session.queue.progress() == (7, 8, 360)


@pytest.mark.parametrize("by_job", [False, True])
def test_lowering_the_cut_brings_back_what_was_left_on_disk(desk, queue, by_job):
    everything = queue.concordance(queue.items())
    queue.set_cut(0.99)
    desk.reopen()
    queue = desk.session.queue
    assert sum(len(each.items) for each in queue.listings.values()) < len(everything)
    queue.cut_job(0.0).run() if by_job else queue.set_cut(0.0)
    assert queue.progress().total == len(everything)
    assert queue.concordance(queue.items()) == everything
