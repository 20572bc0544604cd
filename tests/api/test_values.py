"""JSON shapes, and what a value or a key means."""

import json
import random
import struct
import unicodedata

import pytest

from tables import column, feature


@pytest.fixture
def colors(new):
    records = [{"color": "red", "size": 1}, {"color": "blue", "size": 2}]
    return new().fit(records, feature("label", "color"), feature("passthrough", "size"))


ROWS = [{"color": "red", "size": 3}, {"size": 4.5, "color": "blue"}]


@pytest.mark.parametrize(
    "body",
    [
        ROWS,
        {"records": ROWS},
        {"before": [1, {"a": "]"}], "records": ROWS, "after": None},
        {"columns": ["size", "color"], "index": [0, 1], "data": [[3, "red"], [4.5, "blue"]]},
        {"data": [[3, "red"], [4.5, "blue"]], "columns": ["size", "color"]},
        "\r\n\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        "\ufeff" + json.dumps(ROWS),
        json.dumps(ROWS).encode("utf-16"),
        [{" COLOR ": " red\u00a0", "Size": "3", "other": {"x": []}}, {"color": "blue", "Color": "red", "size": "4.50"}],
    ],
)
def test_every_shape_gives_the_same_rows(colors, body):
    assert colors.data(body) == [[1, 3], [0, 4.5]]


def test_an_object_is_an_envelope_only_if_it_holds_records(new):
    model = new().fit([{"records": "a", "data": "x"}, {"records": "b", "data": "y"}], encoder="label")
    assert model.data({"records": "b", "data": "x"}) == [[1, 0]]
    assert model.data({"records": []}) == model.data([]) == []


@pytest.mark.parametrize(
    ("body", "status", "code", "fields"),
    [
        ('[{"color":"red"},{"color":}]', 400, "invalid_json", {"record": 1}),
        ('[{"color":"red"},]', 400, "invalid_json", {}),
        ('[{"color":"red"}', 400, "invalid_json", {}),
        ('{"color":"red"} x', 400, "invalid_json", {}),
        ('{"color":"red"}{"color":"red"}', 400, "invalid_json", {}),
        ('{"records":[{"color":"red"}],"records":[]}', 400, "invalid_json", {}),
        ('{"records":[{"color":"red"}],"note":tru}', 400, "invalid_json", {}),
        ('[{"color":"red"},3]', 400, "invalid_json", {"record": 1}),
        ('{"columns":["color","size"],"data":[["red"]]}', 400, "invalid_json", {"record": 0}),
        ('{"color":"C:\\users"}', 400, "invalid_json", {"record": 0, "column": "color"}),
        ('{"color":"\\ud800"}', 400, "invalid_json", {"record": 0}),
        ('{"color":"a\\u0000b"}', 400, "invalid_text", {"record": 0, "column": "color"}),
        (b'[{},{"color":"caf\xe9"}]', 400, "invalid_text", {"record": 1, "column": "color"}),
        (b'{"color":"a\0"}', 400, "invalid_text", {"record": 0}),
        ('{"color":"red","color":"blue"}', 400, "invalid_json", {"record": 0, "column": "color"}),
        ('{"Color":"red","COLOR":"blue"}', 400, "invalid_json", {"record": 0, "column": "color"}),
        ('[{},{"color":["red"]}]', 422, "invalid_value", {"record": 1, "column": "color"}),
        ('{"color":{}}', 422, "invalid_value", {"column": "color"}),
        ('{"size":1e999}', 422, "invalid_value", {"column": "size"}),
        ('{"color":-Infinity}', 422, "invalid_value", {"column": "color"}),
        ('{"size":"1,5"}', 422, "invalid_value", {"column": "size"}),
        ('{"size":"big"}', 422, "invalid_value", {"column": "size"}),
        ('{"shape":"round"}', 422, "missing_column", {"record": 0}),
        ('[{"size":1},{"size":1,"colour":"red"}]', 422, "missing_column", {"record": 1, "column": "color"}),
        ('{"columns":["size"],"data":[[1]]}', 422, "missing_column", {"column": "color"}),
        ("", 422, "no_records", {}),
        ('// note\n{"color":"red"}', 400, "invalid_json", {}),
        pytest.param("[" * 5000 + "]" * 5000, 400, "invalid_json", {}, id="deep"),
    ],
)
def test_bad_input_is_refused_and_located(colors, body, status, code, fields):
    colors.post("/transform", body).error(status, code, **fields)


def test_an_absent_key_and_each_kind_of_nothing_is_missing(colors):
    body = '[{"size":1},{"color":null,"size":NaN},{"color":" ","size":"n/A"},{},{"color":"NA","size":""}]'
    reply = colors.post("/transform", body).ok()
    assert reply.json()["data"] == [[-1, 1], *[[-1, None]] * 4]
    assert (reply.json()["unknown"], reply.json()["missing"]) == ({"color": 1}, {"color": 4, "size": 4})
    assert (reply.headers["Catenc-Unknown"], reply.headers["Catenc-Model"]) == ("1", colors.name + "@1")


def test_a_key_that_differs_from_the_last_records_in_any_byte_is_another_column(new):
    names = ["k" * length + end for length in range(20) for end in ("1", "2", "12")]
    model = new().fit([dict.fromkeys(names, 1)], encoder="passthrough")
    assert model.data([{name: 7} for name in names]) == [[7 if a == b else None for b in names] for a in names]


def test_numbered_columns_are_not_slips_for_each_other(new):
    model = new().fit([{"col1": "a", "size": "s"}], feature("label", "col1"), feature("label", "size"))
    assert model.data({"col2": "a", "size": "s"}) == [[-1, 0]]


def test_keys_that_differ_in_case_are_one_column_unless_a_record_has_both(new):
    assert new().fit([{"Size": "s"}, {"size ": "m"}], encoder="label").description["columns"] == ["Size"]
    assert new().fit([{"a": "x", "A": "y"}], encoder="label").description["columns"] == ["a", "A"]
    new().post("/fit", '[{"a":"x","a":"y"}]').error(400, "invalid_json", "twice", column="a")


def test_long_integers_keep_every_digit(new):
    ids = [2**53, 2**53 + 1, 10**80, 10**80 + 1, -(2**63)]
    model = new().fit(column(ids), feature("label"))
    assert model.level_names() == [str(i) for i in sorted(ids)]
    assert model.data(column([str(2**53 + 1), 10**80 + 1, 2**53 + 2])) == [[2], [4], [-1]]


def test_a_value_finds_the_one_level_that_is_the_same_number_or_boolean(new):
    model = new().fit(column(["1.0", "250", "250.0", "True", "Red", "02134"]), feature("label", order="appearance"))
    probes = [1, "1e0", "250.0", 250, "250.00", True, "TRUE", "red", 2134]
    assert model.data(column(probes)) == [[0], [0], [2], [1], [-1], [3], [3], [-1], [5]]


def test_composed_and_decomposed_text_are_one_level(new):
    words = ["café", "がぎ", "한글"]
    model = new().fit(column([*words, *(unicodedata.normalize("NFD", word) for word in words)]), feature("count"))
    assert model.data(json.dumps(column(words))) == [[2]] * 3


def test_an_endless_run_of_marks_is_kept_as_it_is(new):
    values = ["a" + "\u0301\u0316" * 50, "b" + "\u0301\u0316" * 51]
    assert new().fit(column(values), feature("label", order="appearance")).level_names() == [
        unicodedata.normalize("NFC", values[0]),
        values[1],
    ]


def test_numbers_read_back_exactly(new):
    rng = random.Random(0)
    numbers = [struct.unpack("d", rng.randbytes(8))[0] for _ in range(3000)]
    numbers = [n for n in numbers if abs(n) < float("inf")] + [0.1 + 0.2, -0.0, 5e-324, 2.0**53, 1e22]
    model = new().fit(column([1]), feature("passthrough"))
    for body in column(numbers), column(map(repr, numbers)):
        assert [repr(float(row[0])) for row in model.data(body)] == list(map(repr, numbers))


def test_a_record_reads_the_same_after_records_full_of_fractions(new):
    """Their numbers take a quicker way around cJSON."""
    model, lead = (
        new().fit(column(["1", "0.5", str(2**53 + 1)], n=[1] * 3), feature("label"), feature("passthrough", "n")),
        '{"n":0.125,"x":1.5},',
    )
    long_number = "0." + "3" * 90
    for record in [
        '{"c":1.0,"n":-0}',
        '{"c":9007199254740993,"n":1E2}',
        '{"c":"1 2.5","n":NaN}',
        f'{{"c":5e-1,"n":{long_number}}}',
        '{"n":9007199254740993}',
    ]:
        assert model.data(f"[{lead * 3}{record}]")[3:] == model.data(record)
    assert model.data(f'{{"n":{long_number}}}') == [[-1, 1 / 3]]
    for record in [b"{1.5:2}", b'{"n":1.5.2}', b'{"n":.5}', b'{"n":1e999}', b'{"c":"\xff","n":0.5}', b'{"n":1.5 2}']:
        assert (
            model.post("/transform", b"[%s%s]" % (lead.encode(), record)).json()["code"]
            == model.post("/transform", record).json()["code"]
        )


def test_nulls_and_numbers_keep_their_places_among_fractions(new):
    rng, names = random.Random(0), "abcdefgh"
    model = new().fit([dict.fromkeys(names, 1)], encoder="passthrough")
    rows = [[rng.choice([None, float("nan"), rng.random(), rng.randrange(99)]) for _ in names] for _ in range(300)]
    records = [{"unused": [None, {"null": 0.5}, "null"], **dict(zip(names, row))} for row in rows]
    assert model.data(records) == [[value if value == value else None for value in row] for row in rows]


def test_brackets_and_quotes_in_texts_do_not_end_a_skipped_member(colors):
    rng = random.Random(0)
    for _ in range(200):
        texts = ["".join(rng.choices('x"\\]}[{|', [60] + [1] * 7, k=rng.randrange(60))) for _ in range(8)]
        assert colors.data({"note": {"texts": texts}, "records": ROWS}) == [[1, 3], [0, 4.5]]


def test_the_first_faulty_record_is_named_before_a_later_syntax_error(colors):
    colors.post("/transform", '[{"size":1},{"shape":1},{"size":}]').error(422, "missing_column", record=1)


def test_missing_values_lists_more_kinds_of_nothing(new):
    records = column(["a", "?", "b"], n=[1, -999, 3])
    model = new().fit(records, feature("onehot"), feature("passthrough", "n"), missing_values=["?", -999])
    assert model.description["columns"] == ["c_a", "c_b", "c_missing", "n"]
    assert model.data({"c": " ? ", "n": "-999.0"}) == [[0, 0, 1, None]]
