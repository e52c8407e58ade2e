"""Files as people save them give the nodes that a clean file gives."""

import csv
import gzip
import io
import pickle
import subprocess
import sys
import zipfile
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

from beliefnet import DataError
from beliefnet.tables import discretise, limits, read, read_batches

from support import CORPUS, needs_corpus

HEADER = ["date", "région", "price", "share", "change", "rating"]


def cases():
    rng = np.random.default_rng(0)
    return [
        [
            date(2024, 1, 1) + timedelta(day),
            str(rng.choice(["north", "south", "côte, est €"])),
            round(rng.uniform(5, 4000), 2),
            round(rng.uniform(), 3),
            round(rng.normal(0, 20), 1),
            int(rng.integers(1, 6)),
        ]
        for day in range(80)
    ]


def text(rows=None, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows([header, *(rows or cases())])
    return out.getvalue()


def respelled(column, spell, rows=None):
    return [[spell(cell) if at == column else cell for at, cell in enumerate(row)] for row in rows or cases()]


def german(rows):
    for column in (2, 3, 4):
        rows = respelled(column, lambda number: f"{number:,}".translate(str.maketrans(".,", ",.")), rows)
    return rows


def one_label_in_capitals():
    rows = cases()
    rows[0][1] = rows[0][1].upper()
    return rows


VARIANTS = {
    "semicolons and decimal commas": text(german(cases()), delimiter=";"),
    "quoted decimal commas": text(german(cases())),
    "tabs": text(delimiter="\t"),
    "bars": text(delimiter="|"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "thousands": text(respelled(2, "{:,}".format)),
    "thousands by spaces": text(respelled(2, lambda price: f"{price:,}".replace(",", "\u202f"))),
    "currency": text(respelled(2, "${:,}".format)),
    "percentages": text(respelled(3, "{:.1%}".format)),
    "brackets": text(respelled(4, lambda change: f"({-change})" if change < 0 else change)),
    "trailing minus": text(respelled(4, lambda change: f"{-change}-" if change < 0 else change)),
    "exponents": text(respelled(2, "{:.6E}".format)),
    "1.0 for 1": text(respelled(5, float)),
    "bom": text().encode("utf-8-sig"),
    "utf-16": text(delimiter="\t").encode("utf-16"),
    "windows-1252": text().encode("cp1252"),
    "decomposed accents": text().replace("ô", "o\u0302").replace("é", "e\u0301"),
    "gzip": gzip.compress(text().encode(), mtime=0),
    "crlf": text(lineterminator="\r\n"),
    "cr": text(lineterminator="\r"),
    "title": "Sales, by day\n\n" + text(),
    "details above": "Exported,2024-05-01\nBy,someone\n" + text(),
    "separator line": "sep=;\n" + text(delimiter=";"),
    "units": text([["", "", "EUR", "%", "EUR", "stars"], *cases()]),
    "totals": text() + "Total,,9000.5,3,4,200\n",
    "notes below": text() + "\nSource: the till\n",
    "header again": text(cases()[:40]) + text(cases()[40:]),
    "empty rows": text([*cases()[:9], [], [" "], [""] * 6, *cases()[9:], []]),
    "empty columns": text([["", *row, ""] for row in cases()], ["", *HEADER, ""]),
    "spaces": text(delimiter="\t", quoting=csv.QUOTE_ALL).replace("\t", " , "),
    "letter case": text(one_label_in_capitals()),
    "day first": text(respelled(0, "{:%d/%m/%Y}".format)),
    "month names": text(respelled(0, "{:%b %d, %Y}".format)),
    "compact dates": text(respelled(0, "{:%Y%m%d}".format)),
    "row names from R": text([[at + 1, *row] for at, row in enumerate(cases())], delimiter="\t"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture(scope="module")
def clean():
    return pl.DataFrame(cases(), HEADER, orient="row")


def assert_same_nodes(source, clean):
    found, expected = discretise(source), discretise(clean)
    assert [node.name for node in expected.nodes] == HEADER[1:]
    assert found.nodes == expected.nodes
    assert np.array_equal(found.codes, expected.codes)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_saved_gives_the_clean_nodes(variant, saved, clean):
    assert_same_nodes(saved(VARIANTS[variant]), clean)


def test_every_kind_of_frame_gives_the_same_nodes(clean, tmp_path):
    clean.write_parquet(tmp_path / "t[1].parquet")
    clean.write_excel(tmp_path / "t.xlsx", position="B3")
    pandas = clean.to_pandas()
    for source in (
        tmp_path / "t[1].parquet",
        tmp_path / "t.xlsx",
        clean.lazy(),
        clean.to_arrow(),
        clean.to_dict(as_series=False),
        clean.cast(pl.String),
        clean.cast({"région": pl.Categorical}),
        pandas,
        pandas.astype(object),
        pandas.convert_dtypes(),
        pandas.convert_dtypes(dtype_backend="pyarrow"),
        pickle.loads(pickle.dumps(read(clean))),
    ):
        assert_same_nodes(source, clean)


def test_pandas_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd
from beliefnet.tables import like, read
frame = pd.DataFrame({
    "text": ["a", None], "count": pd.array([1, None], "Int64"), "flag": pd.array([True, None], "boolean"),
    "size": pd.Categorical(["s", None], ["s", "l"], ordered=True), "when": pd.to_datetime([0, 1], utc=True),
})
table = read(frame).frame
assert table.row(0)[:4] == ("a", 1, "True", "s") and table.row(1)[:4] == (None,) * 4
assert like(frame, table)["size"].cat.categories.tolist() == ["s", "l"]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_ordered_categories_keep_their_order(tmp_path):
    sizes = ["small", "medium", "large"]
    frame = pd.DataFrame({"size": pd.Categorical(["large", "small"], sizes, ordered=True)})
    frame.to_parquet(tmp_path / "t.parquet")
    enum = pl.DataFrame({"size": ["large", "small"]}, {"size": pl.Enum(sizes)})
    for source in (frame, pa.table(frame), tmp_path / "t.parquet", enum):
        found = discretise(source)
        assert found.nodes[0].states == tuple(sizes) and found.nodes[0].column.ordered
        assert found.codes.tolist() == [[2, 0]]


def test_markers(saved):
    labels = "region,n\nNA,1\nNone,2\n?,3\n,4\nEU,{}\n"
    assert read(saved(labels.format(5))).frame["region"].to_list() == ["NA", "None", None, None, "EU"]
    path = saved(labels.format("NA"))
    assert read(path).frame.rows() == [(None, 1), ("None", 2), (None, 3), (None, 4), ("EU", None)]
    assert read(path, literal="?").frame["region"][2] == "?"
    assert read(path, literal="NA").frame["region"][0] == "NA"
    assert read(path, missing=["none", 2.0]).frame.row(1) == (None, None)
    assert read(path, missing={"n": 2}).frame.row(1) == ("None", None)


def test_a_marker_is_matched_by_its_number(saved):
    path = saved("a;b\n-200;1,5\n-200,0;9.999\n3;2\n")
    assert read(path, missing=[-200, 9999]).frame.rows() == [(None, 1.5), (None, None), (3, 2)]


def test_a_few_words_among_numbers_are_gaps_but_a_recurring_one_is_a_label():
    table = read(
        {"height": [*map(str, range(150, 199)), "tall"], "children": ["0", "1", "1.0", "2", "3+"] * 10}
    )
    assert table.frame["height"].null_count() == 1 and "'tall'" in table.decisions[0]
    assert discretise(table, keep="height").nodes[1].states == ("0", "1", "2", "3+")


def test_codes_keep_their_digits(saved):
    table = read(saved("zip,card\n02134,12345678901234567\n10001,12345678901234568\n"))
    assert table.frame.rows() == [("02134", "12345678901234567"), ("10001", "12345678901234568")]


def test_an_ambiguous_mark_is_refused_until_it_is_named(saved):
    path = saved("a;b\n1.234;x\n850;y\n")
    with pytest.raises(DataError, match=r"'a' holds '1\.234'.*decimal="):
        read(path)
    assert read(path, decimal=",").frame["a"].to_list() == [1234, 850]
    assert read(path, decimal=".").frame["a"].to_list() == [1.234, 850]
    assert read(saved('a,b\n"1,2",x\n"2,3",y\n'), decimal=".").frame["a"].to_list() == ["1,2", "2,3"]


def test_names(saved):
    table = read(saved(",x,x,x_2,,^a.*$\n0,1,2,3,4,5\n"))
    assert table.names == ("index", "x", "x_3", "x_2", "column_5", "^a.*$")
    assert table.frame.row(0) == (0, 1, 2, 3, 4, 5)
    assert read(pd.DataFrame([[1, 2]], columns=["x", "x"])).names == ("x", "x_2")
    assert read(saved("who,2019,2020\na,1,2\nb,3,4\n")).names == ("who", "2019", "2020")
    assert (
        read(saved("Price,Close,Close\nTicker,A,B\n2024-01-02,1,2\n2024-01-03,3,4\n")).names[1] == "Close A"
    )


def test_a_table_without_a_header(saved):
    path = saved("0,1,1\n1,0,1\n1,1,0\n")
    with pytest.raises(DataError, match="header=False"):
        read(path)
    assert read(path, header=False).frame.shape == (3, 3)
    assert read(path, skip=0).frame.shape == (2, 3)


def test_a_case_is_not_taken_for_a_header(saved):
    assert read(saved("a,b,\nx,y,\np,q,remark\nx,y,\n")).frame["a"].to_list() == ["x", "p", "x"]
    assert len(read(saved("a,b,c\nNone,None,x\n1,2,y\n2,3,x\n"))) == 3
    assert len(read(saved("a,b\nunknown,refused\n1,2\n2,3\n"), skip=0)) == 3


def test_one_column_and_odd_quotes(saved):
    assert read(saved("x\n1\n2\n")).frame["x"].to_list() == [1, 2]
    path = saved('item,n\n5" disk,1\n"two\nlines",2\nshort\n')
    assert read(path).frame.rows() == [('5" disk', 1), ("two\nlines", 2), ("short", None)]


def test_workbook_sheets_and_precision(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Read me")
        sheet = book.add_worksheet("Data")
        for at, row in enumerate([["tiny", "true", "typed", "comma"], [1.5e-12, 1.234, "1.234", "2,5"]]):
            sheet.write_row(at, 0, row)
    table = read(tmp_path / "t.xlsx", decimal=",")
    assert table.frame.row(0) == (1.5e-12, 1.234, 1234, 2.5) and "'About'" in table.decisions[0]
    assert read(tmp_path / "t.xlsx", sheet=1, header=False).frame.item() == "Read me"
    with pytest.raises(DataError, match="'Data'"):
        read(tmp_path / "t.xlsx", sheet="data")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("a,b\n" + "x,1\n" * 70 + "Smith, J,2\n", {}, "Line 72 has 3 cells"),
        ('a,b\nx,1\n"y,2\nz,3\n', {"separator": ","}, "quote on line 3"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], {}, "damaged"),
        (b"PAR1 and no more", {}, "damaged"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0", {}, "xls"),
        (bytes(range(256)) * 9, {}, "not CSV"),
        (b"a\n\xff\n", {"encoding": "utf-8"}, "encoding="),
        ("a\n1\n", {"encoding": "klingon"}, "no text encoding"),
        ("a\n1\n", {"heder": False}, "'header'"),
        ("a\n1\n", {"header": "no"}, "True or False"),
        ("a\n1\n", {"separator": ";;"}, "one character"),
        ("a\n1\n", {"missing": {"b": 1}}, "no column"),
        ("a\n1\n", {"missing": [None]}, "a text or a number"),
        ("a\n1\n", {"sheet": "x"}, "not a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_refusals_name_the_cause(content, options, cause, saved):
    with pytest.raises(DataError, match=cause):
        read(saved(content), **options)


def test_what_is_no_table_is_refused(tmp_path):
    for source in (tmp_path, tmp_path / "absent.csv", 5, None, {"a": [1], "b": [1, 2]}, pl.DataFrame()):
        with pytest.raises(DataError):
            read(source)


def test_damaged_files_raise_only_data_errors(saved, clean):
    rng, workbook, parquet = np.random.default_rng(0), io.BytesIO(), io.BytesIO()
    clean.write_excel(workbook)
    clean.write_parquet(parquet)
    refused = 0
    for whole in (
        text().encode(),
        gzip.compress(text().encode(), mtime=0),
        workbook.getvalue(),
        parquet.getvalue(),
    ):
        for _ in range(15):
            damaged = bytearray(whole)
            for position in rng.integers(0, len(whole), 4):
                damaged[position] = rng.integers(256)
            try:
                discretise(saved(bytes(damaged)))
            except DataError:
                refused += 1
    assert refused >= 30


def test_limits(saved, tmp_path, monkeypatch):
    with pytest.raises(DataError, match="times its packed size"):
        read(saved(gzip.compress(b"0,0\n" * 17_000_000)))
    with pytest.raises(DataError, match="characters in a line"):
        read(saved("x" * (limits.MAX_LINE + 1)))
    with pytest.raises(DataError, match="100,000 columns"):
        read(saved("x," * limits.MAX_COLUMNS + "x\n"))
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "x")
        sheet.write(1_000_000, 16_000, 1)
    with pytest.raises(DataError, match="farthest cell"):
        read(tmp_path / "far.xlsx")
    with xlsxwriter.Workbook(tmp_path / "sparse.xlsx") as book:
        for _ in range(3):
            book.add_worksheet().write(1_000_000, 9, 1)
    with pytest.raises(DataError, match="empty cells"):
        read(tmp_path / "sparse.xlsx")
    with pytest.raises(DataError, match="1,000,000,000 cells"):
        read(saved(",".join(f"c{at}" for at in range(2000)) + "\n1" * 600_000), separator=",", skip=0)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(60_000_000))
    with pytest.raises(DataError, match="times its packed size"):
        read(tmp_path / "packed.xlsx")
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(DataError, match="100 cells"):
        read(saved(text()))
    assert sum(map(len, read_batches(saved(text())))) == 80


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
@pytest.mark.parametrize("hashed", [False, True])
def test_batches_agree_with_a_whole_read(name, hashed, tmp_path, monkeypatch):
    """What decides each column comes only in the last rows."""
    frame = pl.DataFrame(
        {
            "thousands": ["1.234"] * 299 + ["2.345,5"],
            "label": ["NA", "two\nlines"] * 150,
            "number": [*map(str, range(299)), "NA"],
            "scale": ["1", "2"] * 140 + ["3+"] * 20,
            "late": [None] * 299 + ["x"],
            "fraction": [*map(str, range(299)), "0.5"],
        }
    )
    path = tmp_path / name
    frame.write_csv(path, separator=";") if name == "t.csv" else frame.write_parquet(path)
    whole = read(path)
    assert whole.frame.row(0) == (1234, None, 0, "1", None, 0)
    monkeypatch.setattr(limits, "BLOCK_CELLS", 900)
    monkeypatch.setattr("beliefnet.tables.cells._WORTH_A_KERNEL", 0 if hashed else 10**9)
    batches = list(read_batches(path, rows=37))
    assert max(map(len, batches)) == 37 and batches[0].decisions == whole.decisions
    assert pl.concat(batch.frame for batch in batches).equals(whole.frame)
    assert read(path).frame.equals(whole.frame)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "rows", "nodes"),
    [
        ("adult.csv.gz", 32561, 15),
        ("air_quality.xlsx", 9357, 13),
        ("air_quality_semicolon.csv", 9357, 13),
        ("concrete.xlsx", 1030, 9),
        ("house_votes_84.csv", 435, 17),
        ("mushroom.csv", 8124, 23),
        ("nhanes.csv.gz", 10000, 75),
        ("sachs_continuous.tsv", 7466, 11),
        ("sp500_kaggle_2013_2018_close.csv.gz", 1259, 505),
        ("survey_bank_satisfaction.csv", 250, 28),
        ("survey_bfi_likert.csv", 2800, 28),
        ("survey_mobile_ecsi.csv", 250, 24),
        ("titanic.csv", 891, 8),
        ("density/bbc.train.csv.gz", 1670, 1058),
        ("density/nltcs.train.csv.gz", 16181, 16),
        ("density/plants.train.csv.gz", 17412, 69),
    ],
)
def test_real_tables(name, rows, nodes):
    found = discretise(read(CORPUS / "tables" / name, header="density" not in name))
    assert found.codes.shape == (nodes, rows)
    summary = " ".join(found.decisions)
    assert ("price levels" in summary) == ("sp500" in name)
    assert ("missing=-200" in summary) == ("air" in name)
