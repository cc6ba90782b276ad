import pytest
from msgspec.structs import replace

from asm_desktop.annotations.linking import event_trees, with_events
from asm_desktop.annotations.trees import EventTree, Filler
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Cancelled
from asm_desktop.formats.reading import read_documents
from asm_desktop.review.items import Status
from asm_desktop.review.state.assembling import assembled
from tests.review.desk import EXPRESSION, INDUCTION, expression_of, induces, secretes


def with_secretion(document):
    trigger = replace(document.entities[0].span, start=6, end=13)
    event = EventTree("Localization", trigger, (Filler("Theme", document.entities[0]),))
    return with_events(document, [event])


def test_export_holds_what_was_accepted_and_counts_what_it_left_out(desk):
    desk.add(a=induces("IL-4", "CD23"), b=expression_of("CD4"), c=expression_of("CD8"))
    desk.accept("a"), desk.reject("c")
    exported, back = desk.export()
    assert exported.summary.endswith("Left out 2 undecided suggestions.")
    assert [[e.type for e in each.events] for each in back.values()] == [[EXPRESSION], [], []]
    exported, back = desk.export(include_undecided=True)
    assert [len(each.events) for each in back.values()] == [2, 1, 0]
    assert back["a"].events[1].type == INDUCTION


@pytest.mark.parametrize("format", ["standoff", "brat", "bioc-xml", "bioc-json"])
def test_an_unreviewed_document_never_comes_back_as_gold(desk, new_desk, format):
    desk.add(a=expression_of("CD4"), b=expression_of("CD8")).accept("a")
    desk.session.decisions.complete("a")
    other = new_desk().load(*desk.export(format)[1].values())
    assert [row.complete for row in other.session.queue.documents()] == [True, False]
    assert (other.status("a"), other.status("b")) == (Status.ACCEPTED, Status.UNDECIDED)
    assert other.session.learning.material() == (("a",), ())
    assert desk.session.learning.material() == ((), ("a",))


def test_importing_twice_changes_nothing(desk):
    desk.add(a=expression_of("CD4")).accept("a")
    desk.add(a=expression_of("CD4"))
    assert desk.imported.stored == "Added 0 documents to the project. 1 was already there."
    assert [item.status for item in desk.items()] == [Status.ACCEPTED]


def test_a_changed_text_under_a_known_id_is_another_document(desk):
    desk.add(a=expression_of("CD4")).accept("a")
    desk.add(a=induces("IL-4", "CD23"))
    assert "another text under this id, so this one is a-2" in str(desk.imported.problems[0])
    assert (desk.status("a"), desk.status("a-2")) == (Status.ACCEPTED, Status.UNDECIDED)
    desk.add(a=induces("IL-4", "CD23"))
    assert list(desk.session.queue.ids) == ["a", "a-2"]


def test_annotations_for_a_known_text_replace_it_only_while_it_is_untouched(desk):
    first, second = (desk.parser.document(id, secretes(id.upper())) for id in "ab")
    desk.load(first, second)
    desk.session.entities.change("b", "T1", note="Check the species")
    desk.load(with_secretion(first), with_secretion(second))
    assert [item.document for item in desk.items(status=Status.ACCEPTED)] == ["a"]
    assert "other annotations, which were kept" in str(desk.imported.problems[0])


@pytest.mark.parametrize("known", [False, True])
def test_another_systems_events_can_be_reviewed_as_suggestions(desk, known):
    document = desk.parser.document("a", secretes("IL-2"))
    if known:
        desk.load(document).session.entities.change("a", "T1", note="Seen")
    predicted = replace(with_secretion(document), complete_types=None)
    desk.load(predicted, as_suggestions=True).load(predicted, as_suggestions=True)
    assert desk.session.queue.document("a")[1:4] == (0, 1, False)
    assert not desk.export()[1]["a"].events
    desk.accept("a", "Localization")
    assert event_trees(desk.export()[1]["a"]) == event_trees(predicted)
    assert len(desk.session.history.rows()) == 1 + 2 * known


def test_a_cancelled_import_keeps_whole_documents_and_can_be_repeated(desk):
    documents = [desk.parser.document(f"d{n}", expression_of(f"CD{n}")) for n in range(40)]

    def cancel(step):
        if step.done == 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        desk.session.files.import_documents_job(documents).run(cancel)
    assert 0 < len(desk.session.queue.ids) < 40
    assert len(desk.load(*documents).items()) == 40


def test_sources_are_never_written_and_untouched_lines_come_out_unchanged(desk, tmp_path):
    text = desk.parser.document("a", expression_of("𝛼CD4"), expression_of("CD8")).text
    crlf = text[:18] + "\r" + text[19:]
    desk.parser.parses[crlf] = desk.parser.parses[text]
    lines = ["T7\tProtein 14 18\t𝛼CD4", "T9\tProtein 33 36\tCD8", "X1\tsomething of its own"]
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "a.txt").write_bytes(crlf.encode())
    (corpus / "a.ann").write_text("\n".join(lines) + "\n", "utf-8")
    before = {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in corpus.iterdir()}
    desk.settle(desk.session.files.import_job([corpus]).run())
    desk.session.decisions.accept(desk.items()[1:])
    with pytest.raises(UserError, match="is a source"):
        desk.session.files.export_job(corpus, "brat", overwrite=True).run()
    desk.session.files.export_job(tmp_path / "out", "brat").run()
    written = (tmp_path / "out" / "a.ann").read_text("utf-8").splitlines()
    assert set(written) - set(lines) == {
        "T10\tGene_expression 19 29\texpression",
        "E1\tGene_expression:T10 Theme:T9",
    }
    assert set(lines) < set(written)
    assert (tmp_path / "out" / "a.txt").read_bytes() == crlf.encode()
    assert {e: (e.read_bytes(), e.stat().st_mtime_ns) for e in corpus.iterdir()} == before


def test_gold_comes_out_as_it_went_in_with_its_twins(desk, shared):
    names = ["cg13/train/PMID-16076702", "ge13/devel/PMC-3333881-01", "ge11/devel/PMID-10089566"]
    paths = [
        path
        for name in names
        for path in (shared / "corpora").glob(f"*/*/{name.split('/')[-1]}*.txt")
    ]
    documents = read_documents(paths).documents
    assert len(documents) >= 3
    desk.session.files.import_documents_job(documents).run()
    for document in documents:
        assert assembled(desk.session._ledger.opened(document.id).work) == document
        assert len(desk.items(document.id)) == len(document.events)
