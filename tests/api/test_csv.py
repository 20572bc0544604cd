"""CSV as people save it."""

import gzip

import pytest

from tables import column, feature

CLEAN = "city,price,y\n東京,1234.5,1\n서울,19.25,0\nOslo,7,1\n"
EXPECTED = {"columns": ["city", "price"], "data": [[1, 1234.5], [2, 19.25], [0, 7]]}
FIT = "/fit_transform?encoder=label&target=y"

SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "no final newline": CLEAN.strip(),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "title": "Sales report\n" + CLEAN,
    "padded title": "Sales,,\nExported:,2024-01-01,\n,,\n" + CLEAN,
    "blank lines": "\n" + CLEAN.replace("0\n", "0\n\n  \n") + "\n,,\n,,\n",
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows": "city,price,y\n" + CLEAN.partition("\n")[2].replace("\n", ",\n"),
    "pandas index": "".join(f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "index written twice": "".join(f"{i or 'Unnamed: 0'},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "decimal commas": "city;price;y\n東京;1.234,5;1\n서울;19,25;0\nOslo;7;1\n",
    "grouped by spaces": "city;price;y\n東京;1\u00a0234,5;1\n서울;19,25;0\nOslo;7,000;1\n",
    "grouped by commas": CLEAN.replace("1234.5", '"1,234.5"'),
}


@pytest.mark.parametrize("name", SAME)
def test_saved_form_gives_the_clean_result(new, name):
    model = new()
    for reply in model.post(FIT, SAME[name]), model.post("/transform", SAME[name]), model.post("/transform", CLEAN):
        assert {key: reply.ok().json()[key] for key in EXPECTED} == EXPECTED


REFUSED = {
    "short row": (CLEAN.replace("19.25,0", "0"), 400, "invalid_csv", "line 3"),
    "long row": (CLEAN.replace("19.25", "19,25"), 400, "invalid_csv", "line 3"),
    "unclosed quote": (CLEAN.replace("서울", '"서울'), 400, "invalid_csv", "line 3"),
    "quote closed by a later row": (
        CLEAN.replace("東京", '"東京').replace("Oslo", '"Oslo"'),
        400,
        "invalid_csv",
        "line 2",
    ),
    "column twice": (CLEAN.replace("price", "city"), 400, "invalid_csv", "twice"),
    "nameless column": (CLEAN.replace("price", ""), 400, "invalid_csv", "no name"),
    "totals": (CLEAN + "Total,1260.75,2\n", 400, "invalid_csv", "Line 5"),
    "line breaks removed by curl -d": (CLEAN.replace("\n", ""), 400, "invalid_csv", "--data-binary"),
    "not UTF-8": (CLEAN.replace("서울", "大阪").encode("cp932"), 400, "invalid_text", "charset="),
    "gzip without its header": (gzip.compress(CLEAN.encode(), mtime=0), 400, "invalid_text", "Content-Encoding"),
    "workbook": (b"PK\x03\x04rest", 415, "unsupported_media_type", "CSV"),
    "no rows": ("city,price,y\n", 422, "no_records", ""),
    "thousands or decimals": ('city,price,y\na,"1,234",1\nb,7,0\n', 422, "invalid_value", "decimal="),
    "points among semicolons": ("city;price;y\na;1.234;1\nb;7;0\n", 422, "invalid_value", "line 2"),
    "currency": ("city,price,y\na,$12.50,1\nb,$7,0\n", 422, "invalid_value", "$12.50"),
    "failed formula": (CLEAN.replace("19.25", "#DIV/0!"), 422, "invalid_value", "line 3"),
    "empty row among data": (CLEAN.replace("0\n", "0\n,,\n"), 422, "invalid_target", "line 4"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_doubtful_form_is_refused_by_name(new, name):
    model = new()
    model.post(FIT, REFUSED[name][0]).error(*REFUSED[name][1:])
    assert model.get().status == 404


@pytest.mark.parametrize(("mark", "value"), [("point", 1234), ("comma", 1.234)])
def test_decimal_settles_the_doubt(new, mark, value):
    model = new().fit(column([1]), feature("passthrough"))
    assert model.data('c\n"1,234"\n', f"?decimal={mark}") == [[value]]


def test_a_grouped_number_finds_its_level(new):
    assert new().fit(column([7, 1234.5]), feature("label")).data("c;d\n1.234,5;x\n") == [[1]]


@pytest.mark.parametrize(
    ("charset", "codec", "words"),
    [
        ("Shift_JIS", "cp932", ["髙橋", "①", "表示"]),
        ("euc-kr", "cp949", ["똠방", "서울"]),
        ('"UTF-16LE"', "utf-16-le", ["é"]),
        ("windows-1252", "cp1252", ["café", "€"]),
    ],
)
def test_charsets_as_windows_writes_them(new, charset, codec, words):
    model, body = new(), "\r\n".join(["c", *words]).encode(codec)
    model.post("/fit?encoder=label", body, {"Content-Type": f"text/csv; charset={charset}"}).ok()
    assert model.level_names() == sorted(words)


def test_a_wrong_or_unknown_charset_is_refused(new):
    new().post("/fit", b"c\na\n\x81\n", {"Content-Type": "text/csv; charset=shift_jis"}).error(
        400, "invalid_text", "Line 3"
    )
    new().post("/fit", b"c\na\n", {"Content-Type": "text/csv; charset=ascii//IGNORE"}).error(
        415, "unsupported_media_type"
    )


def test_gzip_and_chunks(new):
    model, packed, header = (
        new(),
        gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()),
        {"Content-Encoding": "gzip"},
    )
    assert model.post(FIT, iter([packed[:9], packed[9:]]), header).ok().json()["data"] == EXPECTED["data"]
    model.post("/transform", packed[:-5], header).error(400, "invalid_text", "cut short")
    model.post("/transform", CLEAN, header).error(400, "invalid_text", "gzip")
    model.post("/transform", CLEAN, {"Content-Encoding": "br"}).error(415, "unsupported_media_type")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_quotes_and_line_breaks_in_cells(new, newline):
    model = new()
    model.post("/fit?features=c", 'c,d\n"two\nlines",1\n5" disk,2\n"say ""x"", y",3\n'.replace("\n", newline)).ok()
    assert model.level_names() == ['5" disk', 'say "x", y', "two\nlines"]
    model.post("/transform", 'c,d\n"a\nb",1\nshort\n'.replace("\n", newline)).error(
        400, "invalid_csv", "line 4", record=1
    )


def test_empty_lines_keep_their_place_in_one_column(new):
    model = new().fit(column(["a", "b", None]), feature("label"))
    assert model.data("c\n\na\n\n\nb\n\n\n") == [[2], [0], [2], [2], [1]]
    assert model.data('c\na\n""\n""\n') == [[0], [2], [2]]


def test_bare_separators_are_a_record_only_if_data_follows(new):
    model = new().fit(column([",", "a", None]), feature("label"))
    assert model.data('c,d\na,1\n,\n",",""\n"",""\n,\n') == [[1], [2], [0]]


def test_a_data_row_is_never_taken_for_the_header(new):
    model = new().fit(column(["c", "x"]), feature("label"))
    model.post("/transform", "a,b\nc,d\nx,y\n").error(422, "missing_column", column="c")
    new().post("/fit", "a,b\n1,x,p\n2,y,q\n").error(400, "invalid_csv", "line 2")
    new().post("/fit", "Report\na;b\n1;x\n2;y\n").error(400, "invalid_csv", "title")


def test_content_type_overrules_the_first_character(new):
    assert new().post("/fit", "[a],b\nx,y\nz,w\n", {"Content-Type": "text/csv"}).ok().json()["columns"][0] == "[a]_x"
    new().post("/fit", CLEAN, {"Content-Type": "application/json"}).error(400, "invalid_json")
