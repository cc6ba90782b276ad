import pytest

from asm_desktop.common.errors import UserError
from asm_desktop.extraction.entities import name_files
from asm_desktop.extraction.entities.name_files import read_name_list
from asm_desktop.extraction.entities.names import Name, NameList
from asm_desktop.extraction.entities.tokens import span_of, tokens_of

EXPECTED = (Name("IL-4", "Protein", "P05112"), Name("1,25-diol µ", "Chemical"), Name("STAT6"))
CLEAN = "IL-4\tProtein\tP05112\n1,25-diol µ\tChemical\nSTAT6\n"


def read(tmp_path, content, name="names.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_name_list(tmp_path / name).names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    assert read(tmp_path, CLEAN.replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.tsv",
            'Name\tType\tID\n IL-4\xa0\tProtein\tP05112\n\t\t\n"1,25-diol µ"\tChemical\nSTAT6',
        ),
        ("a.txt", "IL-4;Protein;P05112\n1,25-diol µ;Chemical;\nSTAT6;;\n"),
        ("a.txt", "# mine\n\n" + CLEAN),
        ("a.csv", 'IL-4,Protein,P05112\n"1,25-diol µ",Chemical,\nSTAT6,,\n'),
        ("a.CSV", "sep=;\n;IL-4;Protein;P05112\n;1,25-diol µ;Chemical;\n;STAT6;;\n"),
        (
            "a.csv",
            "My list;;\n;;\nUniProt ID;Gene symbol;Type\n"
            "P05112;IL-4;Protein\n;1,25-diol µ;Chemical\n;STAT6;\n",
        ),
    ],
)
def test_as_spreadsheets_save_it(tmp_path, name, content):
    assert read(tmp_path, content, name) == EXPECTED


def test_commas_inside_names_separate_nothing(tmp_path):
    listed = ["1,25-diol", "actin, beta"]
    assert [name.text for name in read(tmp_path, "\n".join(listed))] == listed


def test_an_id_straight_after_the_name(tmp_path):
    assert read(tmp_path, "IL-4\tP05112\n") == (Name("IL-4", identifier="P05112"),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("IL-4\n2-Sep\n", "line 2: '2-Sep' looks like a name that a spreadsheet"),
        ("3565\tIL-4\n", "line 1: '3565' has no letters"),
        ("\n\n", "holds no names"),
        (b"PK\x03\x04\x14\0\0\0", "save the list as CSV"),
        ('IL-4\n"STAT6\nCD4\n', "quotes don't pair up"),
        ("x" * 201, "at most 200 characters"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(UserError, match=message) as raised:
        read(tmp_path, content)
    assert "names.txt" in str(raised.value)


def test_a_missing_or_oversized_list(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="can't be read"):
        read_name_list(tmp_path / "absent.txt")
    monkeypatch.setattr(name_files, "LARGEST_LIST", 10)
    with pytest.raises(UserError, match="may be at most"):
        read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("listed", "text", "expected"),
    [
        (
            "IL-1β",
            "IL1beta, IL-1 beta, il‐1β; not IL-1 or IL-10β",
            ["IL1beta", "IL-1 beta", "il‐1β"],
        ),
        ("IFN-lambda", "IFN-λ and IFNλ", ["IFN-λ", "IFNλ"]),
        ("WAS", "Was WAS bound? It was.", ["WAS"]),
        ("AT1", "AT-1 fell at 1 h", ["AT-1"]),
        ("Fas Ligand", "anti-Fas ligand", ["Fas ligand"]),
        ("Insulin", "insulin and proinsulin", ["insulin"]),
        ("CD4", "CD4-positive, CD40 and -CD4+", ["CD4", "CD4"]),
    ],
)
def test_spellings_of_a_listed_name(listed, text, expected):
    tokens = tokens_of(text)
    spans = sorted(span_of(tokens, run) for run, _ in NameList([Name(listed)]).mentions(tokens))
    assert [span.of(text) for span in spans] == expected
