import csv
import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter

from quizgen import QuizgenError
from quizgen.files import tables
from quizgen.files.tables import is_cut, tables_in

ODS = """<?xml version="1.0"?><office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
><office:body><office:spreadsheet><table:table table:name="A">{}</table:table></office:spreadsheet></office:body>
</office:document-content>"""


def rows(data, **options):
    (table,) = tables_in("file", data, **options)
    return table.rows


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def ods(content):
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": ODS.format(content)})


def xlsx(fill):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        fill(book, book.add_worksheet())
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_excels_encodings_and_delimiters_read_alike(encoding, delimiter):
    table = [["Week 4, class B"], ["name", "Q1", "Q2"], ["Zoë", "0,5", "1, 2, 3, 4"], ["José", "€5", "×"]]
    assert rows("\r\n".join(map(delimiter.join, table)).encode(encoding)) == table


def test_quoted_cells_keep_their_commas_semicolons_and_line_breaks():
    assert rows(b'"a","b"\n"1;2;3","4,\n5"') == [["a", "b"], ["1;2;3", "4,\n5"]]
    assert rows(b"name, Q1, Q2, Q3\nAda, a;b, 1, 2")[1] == ["Ada", " a;b", " 1", " 2"]
    assert rows(b'a, b\nAda, "1, 2"') == [["a", "b"], ["Ada", "1, 2"]]


def test_an_unclosed_quote_is_refused_rather_than_swallowing_later_rows():
    with pytest.raises(QuizgenError, match="line 2: a quotation mark"):
        rows(b'name,Q1\nAda,"16\nBen,3\n')


def test_a_zip_gives_its_csv_without_the_litter_of_macos():
    assert rows(zipped({"Quiz.csv": "a,b", "__MACOSX/._Quiz.csv": "\0\0\0"})) == [["a", "b"]]


def test_a_workbooks_cells_read_as_they_were_typed():
    def fill(book, sheet):
        sheet.write_row(0, 0, [16, 0.1 + 0.2, 0.00001, "007"])
        sheet.write(0, 4, 0.82, book.add_format({"num_format": "0%"}))
        sheet.write(0, 5, datetime(2027, 1, 2), book.add_format({"num_format": "m/d"}))
        sheet.write_formula(0, 6, "=1/0", None, "#DIV/0!")

    assert rows(xlsx(fill)) == [["16", "0.3", "0.00001", "007", "0.82", "2027-01-02", "#DIV/0!"]]
    assert rows(xlsx(fill), decimal_mark=",")[0][1] == "0,3"


def test_an_ods_sheet_is_read_though_it_is_padded_to_a_million_rows():
    cell = '<table:table-cell office:value-type="percentage" office:value="0.82"/>'
    empty = '<table:table-cell table:number-columns-repeated="1024"/>'
    padding = f'<table:table-row table:number-rows-repeated="1048000">{empty}</table:table-row>'
    assert rows(ods(f"<table:table-row>{cell}{empty}</table:table-row>{padding}")) == [["0.82"]]


def test_a_tiny_workbook_that_would_fill_gigabytes_is_refused():
    cell = '<table:table-cell table:number-columns-repeated="9999" office:value-type="float" office:value="1"/>'
    far = xlsx(lambda book, sheet: (sheet.write("A1", 1), sheet.write("XFD1048576", 1)))
    for data in (far, ods(f'<table:table-row table:number-rows-repeated="999999">{cell}</table:table-row>')):
        with pytest.raises(QuizgenError, match="20,000,000 cells"):
            rows(data)


def test_a_zip_that_unpacks_to_too_much_is_refused_even_if_it_lies_about_its_size(monkeypatch):
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 1000)
    data = zipped({"a.csv": "0" * 5000})
    with pytest.raises(QuizgenError, match="1,000 bytes when unpacked"):
        rows(data)
    with pytest.raises(QuizgenError, match="damaged"):
        rows(data.replace((5000).to_bytes(4, "little"), (50).to_bytes(4, "little")))


def test_a_cell_of_a_megabyte_is_cut_and_its_neighbours_are_kept():
    name, answer, other = rows(b"Ada," + b"1" * 1_000_000 + b",5")[0]
    assert (name, other) == ("Ada", "5")
    assert is_cut(answer) and len(answer) < 200


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04abc", b"\xd0\xcf\x11\xe0"]
)
def test_what_is_not_a_table_is_refused_in_words(data):
    with pytest.raises(QuizgenError, match=r"^file: "):
        rows(data)


def test_the_lines_of_a_long_quoted_title_do_not_decide_the_delimiter():
    title = "1: Find\n" + "a; b\n" * 30 + "it"
    assert rows(f'name,"{title}"\nAda,5\n'.encode()) == [["name", title], ["Ada", "5"]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("title", [[], [["ML 101 | Fall; week 4, class B"], []]])
@pytest.mark.parametrize(
    "table",
    [
        [["name", "email"], ["O'Neil, Ada", "a@example.org; b@example.org"], ["Lee, Bo"]],
        [["name", "Q1"], ["Ada", "1,2,3,4"], ["Bo", "1;2;3;4"]],
        [["Name", "Bewertung/15,00", "Q1. Find w; then b"], ["Ada", "12,17", "0,5"]],
    ],
)
def test_punctuation_in_titles_and_answers_does_not_decide_the_delimiter(delimiter, title, table):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(title + table)
    assert rows(text.getvalue().encode()) == title + table


def test_excels_line_that_names_the_delimiter_is_not_a_row():
    assert rows(b"sep=;\r\nname,first;Q1\r\nAda;0,5") == [["name,first", "Q1"], ["Ada", "0,5"]]


def test_what_is_typed_beside_a_csv_that_excel_opened_in_one_column_is_kept():
    data = b'id,key,status;\r\n"a1,""3, 2"",waiting";2\r\n'
    assert rows(data) == [["id,key,status", ""], ['a1,"3, 2",waiting', "2"]]
    assert rows(b"id,key,status\r\na1,3,waiting;2\r\n")[1] == ["a1", "3", "waiting;2"]


@pytest.mark.parametrize(
    ("saved", "named", "name", "taken"),
    [
        ("cp1251", "", "Àííà", "windows-1252"),
        ("cp1251", "Windows-1251", "Анна", "windows-1251"),
        ("utf-8", "windows-1251", "Анна", ""),
        ("utf-16", "windows-1251", "Анна", ""),
    ],
)
def test_the_encoding_taken_is_reported_and_unicode_stays_unicode(saved, named, name, taken):
    (table,) = tables_in("file", "name\nАнна".encode(saved), encoding=named)
    assert (table.rows[1], table.encoding) == ([name], taken)


@pytest.mark.parametrize(("encoding", "message"), [("russian", "not an encoding"), ("shift_jis", "nor shift_jis")])
def test_an_encoding_that_does_not_exist_or_fit_is_refused(encoding, message):
    with pytest.raises(QuizgenError, match=message):
        rows("name\nJosé\n".encode("cp1252"), encoding=encoding)


def test_an_html_table_is_read_in_its_own_encoding_with_its_merged_cells():
    page = """<html><meta charset="windows-1251"><style>td {}</style><table><tr><td><table>
    <tr><td colspan=3>Class list<tr><th>Group<th>Name<th>ID
    <tr><td rowspan=2>A<td><b>Анна</b><br>Иванова<td>&nbsp;007<tr><td>Bo &amp; co<!-- x --><td>8</table></table>"""
    assert rows(page.encode("cp1251")) == [
        ["Class list", "", ""],
        ["Group", "Name", "ID"],
        ["A", "Анна Иванова", "007"],
        ["", "Bo & co", "8"],
    ]
    assert rows(b"<ada@example.edu>\n") == [["<ada@example.edu>"]]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Table/>', "Excel 2003"),
        ("<!DOCTYPE html><p>Sign in</p>", "a web page"),
    ],
)
def test_other_markup_is_named_for_what_it_is(text, kind):
    with pytest.raises(QuizgenError, match=kind):
        rows(text.encode())
