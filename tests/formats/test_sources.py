import bz2
import gzip
import io
import tarfile
import zipfile

import pytest

from asm_desktop.common.progress import Cancelled
from asm_desktop.formats import limits
from asm_desktop.formats.reading import read_documents
from asm_desktop.formats.writing import write_documents
from tests.formats.support import STANDOFF, failures, put, read, read_one, remarks


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return buffer.getvalue()


NESTED = {f"corpus/train/{name}": content for name, content in STANDOFF.items()}


@pytest.mark.parametrize(
    "files",
    [
        {"c.zip": zipped(NESTED | {"__MACOSX/corpus/._doc.txt": "junk"})},
        {"c.tar.gz": tarred(NESTED)},
        {"misnamed.txt": tarred(NESTED)},
        {"outer.zip": zipped({"inner.tgz": tarred(NESTED)})},
        {f"{name}.gz": gzip.compress(content.encode()) for name, content in STANDOFF.items()},
        {name.replace("txt", "TXT"): content for name, content in STANDOFF.items()},
        NESTED | {"corpus.zip": zipped(NESTED), "README.txt": "About", "corpus/a.png": b"\x89PNG"},
    ],
)
def test_a_corpus_however_it_is_packed(tmp_path, files):
    document = read_one(tmp_path, files)
    assert (document.id, len(document.events)) == ("doc", 2)


def test_members_stay_inside_and_links_are_not_followed(tmp_path):
    private = put(tmp_path, {"private.txt": "private"}) / "private.txt"
    names = {"../../up.txt": "one", f"{tmp_path}/absolute.txt": "two"}
    reading = read(tmp_path / "in", {"a.tgz": tarred(names, [("link.txt", private)])})
    assert {document.text for document in reading.documents} == {"one", "two"}
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "a.tgz", "private.txt"}


@pytest.mark.parametrize("pack", [lambda data: zipped({"a.xml": data}), gzip.compress])
def test_an_archive_that_swells_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", 1000)
    reading = read(tmp_path, STANDOFF | {"swells": pack(b" " * 5_000_000)})
    assert "times its size" in failures(reading)[0][1]
    assert len(reading.documents) == 1


def test_damaged_and_endlessly_packed_archives(tmp_path):
    packed = b"text"
    for _ in range(6):
        packed = gzip.compress(packed)
    files = {"a.zip": zipped(NESTED)[:-30], "b.tgz": tarred(NESTED)[:-30], "c.txt.gz": packed}
    causes = [cause for _, cause in failures(read(tmp_path, files))]
    assert [cause[:9] for cause in causes] == ["can't be ", "can't be ", "is packed"]


@pytest.mark.parametrize("text", ["[Effects of IL-4].", "<b>IL-4</b> acts", "{IL-4} acts"])
def test_text_that_starts_like_markup_is_text(tmp_path, text):
    assert read_one(tmp_path, {"d.txt": text}).text == text


@pytest.mark.parametrize("name", ["a.pdf", "b.json", "c.xml", "empty.txt"])
def test_a_foreign_file_is_an_error_only_when_named(tmp_path, name):
    files = {"a.pdf": "%PDF", "b.json": '{"name": 1}', "c.xml": "<html/>", "empty.txt": ""}
    reading = read(tmp_path, files)
    assert (reading.failed, reading.documents) == (False, [])
    assert "with 3 other files" in remarks(reading)
    assert read_documents([tmp_path / name]).failed


def test_a_twin_in_another_format_is_read_once(tmp_path):
    document = read_one(tmp_path, STANDOFF)
    write_documents([document], tmp_path, "pubannotation")
    reading = read_documents([tmp_path])
    assert reading.documents == [document]
    assert "repeating a document" in remarks(reading)


def test_one_id_with_two_texts_gives_two_documents(tmp_path):
    reading = read(tmp_path, {"a/doc.txt": "one", "b/doc.txt": "two"})
    assert len({document.corpus for document in reading.documents}) == 2


def test_a_missing_path_is_one_line_whatever_its_name(tmp_path):
    (problem,) = read_documents([tmp_path / "no\nsuch"]).problems
    assert str(problem).endswith("no\\nsuch: no such file or folder")


def test_reading_can_be_cancelled(tmp_path):
    def cancel(step):
        if step.stage == "Unpacking":
            raise Cancelled

    with pytest.raises(Cancelled):
        read_documents([put(tmp_path, {"c.zip": zipped(NESTED)})], cancel)


def test_a_corpus_named_file_by_file_as_a_shell_does(tmp_path):
    put(tmp_path, STANDOFF | {"LICENSE": "Terms", "README.txt": "About", "annotation.conf": ""})
    reading = read_documents(sorted(tmp_path.iterdir()))
    assert (len(reading.documents), reading.failed) == (1, False)


def test_a_twin_that_says_more_is_not_lost(tmp_path):
    write_documents([read_one(tmp_path, STANDOFF)], tmp_path / "doc.xml", "bioc-xml")
    (tmp_path / "doc.a2").unlink()
    assert [len(each.events) for each in read_documents([tmp_path]).documents] == [0, 2]


@pytest.mark.parametrize("level", [1, 9])
def test_bzip2_of_any_level_is_unpacked(tmp_path, level):
    (path := tmp_path / "a.txt.bz2").write_bytes(bz2.compress(b"IL-4 binds.", level))
    assert [each.text for each in read_documents([path]).documents] == ["IL-4 binds."]
