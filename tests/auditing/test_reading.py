import bz2
import csv
import datetime as dt
import gzip
import hashlib
import io
import json
import lzma
import sys
import time
import uuid
import zipfile
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

import judgestats as js
from judgestats.auditing._read import limits, records
from judgestats.auditing._read.files import Upload, open_table
from judgestats.auditing._read.periods import read_periods
from judgestats.auditing._read.table import MissingColumn, SeveralTables, as_text, progress
from tests.auditing.tables import AUDIT, audit, table_of

CLEAN = pd.DataFrame(table_of(**AUDIT)).to_csv(index=False)
WORDS = [
    ("FAIL", "PASS"),
    ("no", "Yes"),
    (False, True),
    (1, 0),
    ("1.0", "0.0"),
    ("1,0", "0,0"),
    ("I", "C"),
]
SPELLINGS = [str, str.upper, str.title, " {} ".format]


def as_csv(rows, delimiter, ending, encoding, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    return text.getvalue().encode(encoding)


def column_of(cells):
    return open_table({"c": cells}).read(["c"])["c"]


def texts_of(source, name, **options):
    return open_table(source, [name], **options).read([name])[name].texts()


def as_xlsx(**sheets):
    workbook, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(content)
    return content.getvalue()


def as_zip(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def compressed(content, kind):
    with xopen(file := io.BytesIO(), "wb", format=kind, threads=0) as packed:
        packed.write(content)
    return file.getvalue()


@st.composite
def saved_tables(draw):
    """Some verdicts, and a file that holds them as someone might have saved it."""
    item = st.tuples(
        st.booleans(), st.none() | st.booleans(), st.text("aé ,;\t\"\n'|", max_size=12)
    )
    items = [(True, True, ""), *draw(st.lists(item, min_size=1, max_size=25))]
    judge, human = draw(st.sampled_from(WORDS)), draw(st.sampled_from(WORDS))
    blank, spell = draw(st.sampled_from([None, "NA", "n/a", "-"])), draw(st.sampled_from(SPELLINGS))
    header = [spell(name) for name in ("id", "judge", "human", "note")]
    rows = [
        [f"{n:03}", judge[not flag], blank if fails is None else human[not fails], note]
        for n, (flag, fails, note) in enumerate(items)
    ]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    kind = draw(st.sampled_from(["csv", "csv", "csv", "xlsx", "json", "jsonl", "parquet"]))
    if kind == "parquet":
        texts = [{k: None if v is None else str(v) for k, v in r.items()} for r in records]
        pl.DataFrame(texts).write_parquet(file := io.BytesIO())
        content = file.getvalue()
    elif kind in ("json", "jsonl"):
        text = (
            json.dumps({"run": {"rows": records}})
            if kind == "json"
            else "\n".join(map(json.dumps, records))
        )
        content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    else:
        margin = draw(st.sampled_from([[], [None]]))
        rows.insert(draw(st.integers(0, len(rows))), [])
        grid = draw(st.sampled_from([[], [["Weekly audit, draft"], []]]))
        grid = grid + [margin + row + margin for row in (header, *rows)]
        content = (
            as_xlsx(Notes=[["Read me"]], Data=grid)
            if kind == "xlsx"
            else as_csv(
                grid,
                draw(st.sampled_from(",;\t|")),
                draw(st.sampled_from(["\n", "\r\n"])),
                draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])),
                draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
            )
        )
    return items, Upload(f"results.{kind}", content), judge[0], human[0]


@given(saved_tables())
def test_any_table_saved_in_any_way_gives_the_same_audit(saved):
    items, file, judge_fail, human_fail = saved
    found = audit(file, judge_fail=judge_fail, human_fail=human_fail, chosen="verdict")
    flags, labels, _ = zip(*items, strict=True)
    assert found["counts"] == js.count_verdicts(flags, labels).to_dict()
    assert found["items"] == len(items)
    ids = [f"{n:03}" for n, label in enumerate(labels) if label is not None]
    assert found["provenance"]["labelled_items"]["id"] == ids


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_every_json_layout_of_pandas(orient):
    text = pd.DataFrame(table_of(**AUDIT)).to_json(orient=orient)
    assert audit(Upload("r.json", text.encode()))["counts"] == AUDIT


def test_nested_fields_in_json_frames_and_parquet():
    rows = pl.DataFrame(table_of(**AUDIT)).select("human", s=pl.struct(v=pl.concat_list("judge")))
    rows.write_parquet(file := io.BytesIO())
    sources = [
        Upload("r.parquet", file.getvalue()),
        Upload("r.jsonl", rows.write_ndjson().encode()),
    ]
    for source in (*sources, rows, pd.DataFrame(rows.to_dicts())):
        assert audit(source, judge="s.v.0")["counts"] == AUDIT


@pytest.mark.parametrize(
    ("fail", "passing", "encoding"),
    [
        ("échec", "réussi", "cp1252"),
        ("não", "sim", "cp1252"),
        ("erróneo", "sí", "cp1252"),
        ("ungültig", "gültig", "cp1252"),
        ("ошибка", "верно", "cp1251"),
        ("不合格です", "合格です", "cp932"),
        ("这个回答错误", "这个回答正确", "gb18030"),
        ("這個回答錯誤", "這個回答正確", "big5"),
        ("✗", "✓", "utf-8"),
        ("不合格", "合格", "utf-16-le"),
    ],
)
def test_own_words_in_any_ordinary_encoding(fail, passing, encoding):
    content = CLEAN.replace("fail", fail).replace("pass", passing).encode(encoding)
    assert audit(Upload("r.csv", content), fail=fail, passing=passing)["counts"] == AUDIT


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Total,38,30\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("pass", "pass.\0", 1),
        "sep=,\n" + CLEAN,
    ],
    ids=["total", "fenced", "stray characters", "separator line"],
)
def test_what_spreadsheets_and_chat_windows_add(text):
    found = audit(Upload("r.csv", text.encode()))
    assert (found["items"], found["counts"]) == (640, AUDIT)


@pytest.mark.parametrize(
    "footer", ["Total,,30\nFrom the weekly export\n", "\nNotes:,ask the team\n"]
)
def test_footers_are_not_outputs(footer):
    assert audit(Upload("r.csv", (CLEAN + footer).encode()))["items"] == 640


def test_answers_that_hold_tables_of_their_own():
    frame = pd.DataFrame(table_of(**AUDIT)).assign(answer='| a | "b" | c |\n' * 300)
    file = Upload("r.csv", frame.to_csv(index=False).encode())
    assert audit(file)["counts"] == AUDIT
    assert open_table(file).header == [*frame]


def test_quotation_marks_in_a_plain_tsv_are_text():
    notes = {5: '"Hello', 20: '27"', 30: '"Hello" she said'}
    text = "".join("\t".join([*row, notes.get(n, "x")]) + "\n" for n, row in enumerate(GRID))
    assert audit(Upload("r.tsv", text.encode()))["counts"] == AUDIT


@pytest.mark.parametrize("separator", ";\t|")
def test_commas_in_a_header_and_in_every_row_are_text(separator):
    rows = [[*GRID[0], "score, 1-5"], *([*row, "1,5, or 2,0, or 3"] for row in GRID[1:])]
    file = Upload("r.csv", as_csv(rows, separator, "\n", "utf-8", csv.QUOTE_MINIMAL))
    assert audit(file)["counts"] == AUDIT


def test_typed_by_hand():
    text = (
        "# my audit\nid, judge, human\n1, fail, fail\n2, pass\n3, pass, pass\n4, pass\n\nSee also"
    )
    assert audit(Upload("r.txt", text.encode()))["items"] == 4


RECORD = '{"judge": "fail", "human": "fail"}\n'
GRID = [line.split(",") for line in CLEAN.splitlines()]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", "", "is empty"),
        ("r.csv", "\n \n", "is empty"),
        ("r.csv", "id,judge,human\n", "no rows"),
        ("r.csv", "judge,human\nfail,\npass,NA\n", "no human labels"),
        ("r.csv", "judge,human\n,fail\n", "holds no verdicts"),
        ("r.csv", CLEAN.replace("judge", "judge_label"), "Did you mean 'judge_label'"),
        ("r.csv", CLEAN.replace("id", "Judge"), "repeats the header 'judge', in columns 1, 2"),
        ("r.csv", CLEAN + CLEAN, "repeats its header at row 642"),
        ("r.csv", CLEAN + "1,fial,\n2,fial,\n", r"'fial' \(2 rows, first at row 642\).*passing="),
        ("r.csv", CLEAN + "1,pass,unsure\n", "'unsure'"),
        ("r.csv", CLEAN + "1,0.9,\n", "give their scale"),
        ("r.csv", CLEAN + "1,2,pass,pass\n", "Row 642 of r.csv has 4 cells"),
        ("r.csv", CLEAN + "1,pass,,,,x\n", "Row 642 of r.csv has 6 cells"),
        ("r.csv", CLEAN[:-7], "cut off"),
        ("r.csv", CLEAN + '1,pass,"To be\nor not\n', "quotation mark"),
        ("r.csv", CLEAN + '1,pass,"fa', "cut off"),
        ("r.csv", CLEAN + "1,pass,fa", "looks cut off: its last row, 642"),
        ("r.csv", "A title\n" * 201 + CLEAN, "at most 200 rows may be above the header"),
        ("r.csv", bytes(range(256)) * 9, "not text"),
        ("r.csv.gz", gzip.compress(CLEAN.encode())[:-30], "cut off"),
        ("r.csv.zst", compressed(CLEAN.encode(), "zst")[:-30], "cut off"),
        ("r.zip", as_zip({"a.csv": CLEAN, "b.csv": CLEAN}), "holds 2 files"),
        ("r.jsonl", '{"judge": "pass", "human": ["FAIL"]}\n' + RECORD, r'\["FAIL"\]'),
        ("r.jsonl", '{"judge": "pass", "human": {"is": "FAIL"}}\n' + RECORD, "FAIL"),
        ("r.xlsx", as_xlsx(A=[*GRID, ["1", "pass", "#REF!"]]), "'#REF!'.*row 642"),
        ("r.xlsx", as_xlsx(A=[*GRID, ["1", "pass", "=C2"]]), "never calculated.*row 642"),
        ("my.eval", "PK", "inspect log convert my.eval --to json --output-dir"),
        ("r.csv", CLEAN.encode("utf-16")[:-1], "cut off"),
        ("r.xlsx", as_xlsx(A=GRID)[:-50], "cut off"),
        ("r.xlsx", as_xlsx(A=[]), "is empty"),
        ("r.xlsx", as_xlsx(A=GRID, B=GRID), "several sheets that could be meant: 'A', 'B'"),
        ("r.parquet", b"PAR1 cut", "cut off"),
        ("r.json", '[{"judge": "pass", "human": "pa', "cut off"),
        ("r.json", "[]", "is empty"),
        ("r.json", "[1, 2]", "not a record"),
        ("r.json", '[{"judge": "pass", "judge": "fail"}]', "repeats the field 'judge'"),
        ("r.json", "[" * 100_000, "100 levels of nesting"),
        ("r.jsonl", ('{"a":' * 150 + "1" + "}" * 150 + "\n") * 2, "100 levels of nesting"),
        ("r.pdf", "%PDF", "Save it as"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unusable_file_gets_one_message(name, content, message):
    with pytest.raises(ValueError, match=message):
        audit(Upload(name, content.encode() if isinstance(content, str) else content))


def test_a_sheet_can_be_chosen():
    file = Upload("r.xlsx", as_xlsx(Old=GRID[:50], New=GRID))
    assert audit(file, sheet="new")["counts"] == AUDIT


def test_the_direction_is_never_guessed():
    table = {"judge": ["fail", "pass"], "human": ["no", "yes"]}
    with pytest.raises(ValueError, match="human_fail"):
        audit(table)
    with pytest.raises(ValueError, match="never guessed"):
        audit(table, fail=None)
    with pytest.raises(ValueError, match="'11'"):
        audit({"judge": [1, 0], "human": [11, 0]}, fail=1)


@pytest.mark.parametrize(("limit", "unit"), [("FILE_BYTES", "bytes"), ("ROWS", "rows")])
def test_limits(limit, unit, monkeypatch):
    monkeypatch.setattr(limits, limit, 600)
    with pytest.raises(ValueError, match=f"more than 600 {unit}"):
        audit(Upload("r.csv", CLEAN.encode()))


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(file := io.BytesIO())
    assert zipfile.is_zipfile(file)
    with pytest.raises(ValueError, match="cells in a sheet"):
        audit(Upload("r.xlsx", file.getvalue()))


def test_far_off_formatting_and_odd_tabs_do_no_harm():
    workbook = openpyxl.Workbook()
    for row in GRID:
        workbook.active.append(row)
    workbook.active["XFD1048576"].number_format = "0.0"
    workbook.create_sheet("Low")["A900"] = "x"
    huge = workbook.create_sheet("Huge")
    huge["A1"] = huge["XFD1048576"] = "x"
    workbook.save(file := io.BytesIO())
    assert audit(Upload("r.xlsx", file.getvalue()))["counts"] == AUDIT


def test_a_formula_counts_only_if_it_has_a_result():
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "human"])
        sheet.write_formula(1, 1, "=1*1", value=1)
        sheet.write_formula(2, 1, "=1*1")
    first, second = texts_of(Upload("r.xlsx", file.getvalue()), "human")
    assert first == "1" and "never calculated" in second


def test_merged_cells_hold_for_each_of_their_rows():
    frame = pd.DataFrame({"system": [*"aaabb"], "id": range(5), "judge": "pass"})
    frame.set_index(["system", "id"]).to_excel(file := io.BytesIO())
    assert texts_of(Upload("r.xlsx", file.getvalue()), "system") == [*"aaabb"]


def as_ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="A">{body}</table:table>',
        }
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.csv.gz", gzip.compress(CLEAN.encode())),
        ("r.csv.bz2", bz2.compress(CLEAN.encode(), 5)),
        ("r.jsonl.xz", lzma.compress(pl.DataFrame(table_of(**AUDIT)).write_ndjson().encode())),
        ("r.csv.zst", compressed(CLEAN.encode(), "zst")),
        ("r.zip", as_zip({"r.csv": CLEAN, "__MACOSX/._r.csv": "x"})),
        ("r.ods", as_ods(GRID)),
        ("r.xls", (Path(__file__).parent / "stored" / "results.xls").read_bytes()),
        ("misnamed.csv", as_xlsx(A=GRID)),
        ("r.csv", CLEAN.replace("\n", "\r").encode()),
        ("r.csv", CLEAN.replace("\n", "\r\r\n").encode()),
        ("r.csv", f"A title\n\n{CLEAN}".replace("\n", "\r\r\n").encode()),
        ("r.csv", f"{CLEAN.rstrip()},,,\n".encode()),
        ("r.csv", ("A title, in full\n" * 150 + CLEAN.replace(",", ";")).encode()),
        ("r.csv", ("A title\n" * 51 + CLEAN).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_ways_of_saving_from_a_file_or_standard_input(name, content, monkeypatch):
    assert audit(Upload(name, content))["counts"] == AUDIT
    if name != "r.zip":
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        assert audit("-")["counts"] == AUDIT


def test_a_folder_of_parquet_parts(tmp_path):
    frame = pl.DataFrame(table_of(**AUDIT))
    for judge in ("pass", "fail"):
        (folder := tmp_path / f"judge={judge}").mkdir()
        frame.filter(judge=judge).drop("judge").write_parquet(folder / "part-0.parquet")
    (tmp_path / "_temporary").mkdir()
    frame.write_parquet(tmp_path / "_temporary" / "part-0.parquet")
    assert audit(tmp_path, chosen="verdict")["counts"] == AUDIT


def test_uuids_in_parquet_are_their_usual_text(tmp_path):
    ids = [uuid.UUID(int=7**44 + n) for n in range(3)]
    path = tmp_path / "r.parquet"
    duckdb.sql("SELECT unnest($1)::UUID AS id", params=[ids]).write_parquet(str(path))
    assert texts_of(path, "id") == texts_of({"id": ids}, "id") == [*map(str, ids)]


def test_dots_reach_into_json_text():
    cells = ['{"Votes": [{"is": "fail"}]}', '{"Votes": []}', "ERROR", None]
    file = Upload("r.csv", pl.DataFrame({"id": range(4), "out": cells}).write_csv().encode())
    assert texts_of(file, "out.votes.0.is") == ["fail", "", "ERROR", ""]
    with pytest.raises(MissingColumn):
        texts_of(Upload("r.csv", CLEAN.encode()), "judge.verdict")


@pytest.mark.parametrize("prompt", ["```python", "# Title", "Note: be brief", "Total"])
@pytest.mark.parametrize("row", [0, 300])
def test_an_ungraded_row_that_looks_like_a_remark_is_an_item(prompt, row):
    rows = [["question", *row[1:]] for row in GRID[1:]]
    rows.insert(row, [prompt, "", ""])
    table = open_table(Upload("r.xlsx", as_xlsx(A=[["prompt", "judge", "human"], *rows])))
    assert (len(table.rows), table.notes) == (641, ())


def test_the_last_rows_of_a_double_spaced_file_are_not_footnotes():
    text = "prompt,judge\n" + "\nTranslate this:,pass\n" * 9
    assert texts_of(Upload("r.csv", text.encode()), "judge") == ["pass"] * 9


def test_what_is_skipped_is_counted():
    table = open_table(Upload("r.csv", f"Secret\n{CLEAN}# secret\nTotal,38,30\n".encode()))
    assert table.notes == (
        "Skipped 1 row above the header in r.csv.",
        "Skipped 2 rows of totals or remarks in r.csv.",
    )
    assert (table.rows[0], table.rows[-1], table.encoding) == (3, 642, "utf-8")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({5: '13"', 9: '"a, b"'}, {5: '13"', 9: "a, b"}),
        ({5: r'"say \"a, b\""', 9: r'"13\""'}, {5: 'say "a, b"', 9: '13"'}),
        (
            {5: '"a,b,c,d\n1,2,3,4\n5,6,7,8\nis a table"'},
            {5: "a,b,c,d\n1,2,3,4\n5,6,7,8\nis a table"},
        ),
        (
            {9: "long " * 9000 + "x", 640: r'"say \"a, b\""'},
            {9: "long " * 9000 + "x", 640: 'say "a, b"'},
        ),
        (dict.fromkeys(range(1, 641), "\x1b[31mred\x1b[0m"), None),
        ({5: "long " * 2_100_000 + "x"}, None),
    ],
    ids=["inches", "Spark", "table", "late Spark", "colours", "huge"],
)
def test_text_cells_arrive_whole(written, meant):
    lines = (",".join([*row, written.get(n, "note")]) + "\n" for n, row in enumerate(GRID))
    found = texts_of(Upload("r.csv", "".join(lines).encode()), "note")
    assert found == [(meant or written).get(n, "note") for n in range(1, 641)]


@pytest.mark.parametrize(
    "written",
    [
        {5: '"To be', 400: '13"'},
        {5: '"To be', 6: '13"'},
        {5: '"To be', 400: '13"', 500: '27"'},
        {5: '"To be'},
        {5: '"To be" he said'},
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_stray_quotation_mark_swallows_no_rows_and_is_found(written, ending):
    lines = (",".join([*row, written.get(n, "note")]) + ending for n, row in enumerate(GRID))
    with pytest.raises(ValueError, match=r"a quotation mark .*at line 6 that"):
        audit(Upload("r.csv", "".join(lines).encode()))


@pytest.mark.parametrize("answer", ["Yes\nIt is, too", "Yes" + "\n" * 30 + "No"])
def test_lines_of_an_answer_are_not_rows(answer):
    text = pl.DataFrame({"judge": ["pass", "fail"], "answer": answer}).write_csv()
    assert texts_of(Upload("r.csv", text.encode()), "answer") == [answer] * 2


@pytest.mark.parametrize("watched", [True, False])
def test_a_long_read_shows_itself_only_to_someone_watching(watched, monkeypatch, capsys):
    monkeypatch.setattr("judgestats.auditing._read.table._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: watched)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    with progress("r.csv"):
        time.sleep(0.2)
    assert ("Still reading r.csv" in capsys.readouterr().err) == watched


def test_a_file_that_stops_in_free_text_is_noted():
    text = "id,judge,answer\n1,pass,Yes\n2,fail,No\n3,pass,It dep"
    assert "cut off" in open_table(Upload("r.csv", text.encode())).notes[0]
    assert not open_table(Upload("r.csv", CLEAN.rstrip().encode())).notes


def test_a_named_encoding_yields_to_a_mark_and_counts_broken_bytes():
    text = "id,topic,note\n1,café,x\n2,café,y\n"
    assert (
        texts_of(Upload("r.csv", text.encode("utf-8-sig")), "topic", encoding="cp1250")[0] == "café"
    )
    table = open_table(Upload("r.csv", text.encode().replace(b"x", b"\xe2")), encoding="utf-8")
    assert table.read(["topic"])["topic"].texts() == ["café"] * 2
    assert "1 broken character" in table.notes[0]


@pytest.mark.parametrize("topic", ["café", "счёт", "請求", "🙂"])
@pytest.mark.parametrize("broken", [b"\xe9", b"\x80", b"\xff", "🙂".encode()[:3]])
@pytest.mark.parametrize("rows", [1, 500])
def test_one_broken_byte_moves_no_row_and_names_the_encoding_used(topic, broken, rows):
    content = b"topic,note\nplain,a" + broken + b"b\n" + f"{topic},x\n".encode() * rows
    guessed = open_table(Upload("r.csv", content))
    cells = guessed.read(["topic", "note"])
    assert cells["note"].texts()[1:] == ["x"] * rows
    assert cells["topic"].texts()[1] in content.decode(guessed.encoding, "replace")
    table = open_table(Upload("r.csv", content), encoding="utf-8")
    assert table.read(["topic"])["topic"].texts() == ["plain", *[topic] * rows]
    assert table.encoding == "utf-8" and "1 broken character" in table.notes[0]


FIELDS = st.sampled_from([None, True, 1, 2.0, 0.5, "", " a ", "é", float("nan"), ["x"], {"b": "y"}])


@given(
    st.lists(st.dictionaries(st.sampled_from("abc"), FIELDS, min_size=1), min_size=2, max_size=9)
)
@settings(max_examples=25)
def test_long_and_short_json_lines_read_alike(rows):
    file = Upload("r.jsonl", "\n".join(map(json.dumps, rows)).encode())
    short = open_table(file)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "_BLOCK_BYTES", 15)
        long = open_table(file)
    assert long.header == short.header
    for name in short.header:
        assert long.read([name])[name].texts() == short.read([name])[name].texts()


def test_a_long_json_lines_file_loses_no_rare_field_and_names_a_bad_line(monkeypatch):
    monkeypatch.setattr(records, "_BLOCK_BYTES", 20_000)
    lines = ['{"judge": "pass"}\n'] * 5000
    lines[3333] = '{"judge": "pass", "Human": "fail"}\n'
    assert texts_of(Upload("r.jsonl", "".join(lines).encode()), "human").index("fail") == 3333
    lines[4001] = '{"judge": "pa\n'
    with pytest.raises(ValueError, match=r"not valid JSON, at line 4,00[23]"):
        texts_of(Upload("r.jsonl", "".join(lines).encode()), "judge")


def test_the_likeliest_list_is_offered_first():
    export = {"prompts": [{"label": "a"}], "results": [{"id": n} for n in range(3)]}
    with pytest.raises(SeveralTables) as caught:
        open_table(Upload("r.json", json.dumps({"results": export}).encode()))
    assert caught.value.choices == ["results.results", "results.prompts"]


@given(st.lists(st.sampled_from([None, "", "a", " a", "b", 1, 1.0, 2.5, float("nan")]), min_size=1))
def test_codes_blanks_and_digests_follow_the_text(cells):
    column, texts = column_of(cells), [*map(as_text, cells)]
    assert column.texts() == texts
    assert column.codes.tolist() == [[*dict.fromkeys(texts)].index(text) for text in texts]
    assert column.blank.tolist() == [not text for text in texts]
    assert column.digest() == hashlib.sha256("\0".join(texts).encode()).digest()


@pytest.mark.parametrize(
    "cells",
    [
        ["9", "NA", "10,5"],
        [9, None, 10],
        ["2027-01-31", "", "2027-02-01"],
        ["31/01/2027", "NA", "01/02/2027"],
        ["Sun Jan 31 9:00:00 2027", "", "Sun Jan 31 10:00:00 2027"],
        ["2027-01-31T09:00:00Z", "", "2027-01-31 10:00:00.5"],
        pl.Series([dt.date(2027, 1, 31), None, dt.date(2027, 2, 1)]),
    ],
)
def test_numbers_and_times_keep_their_order(cells):
    first, blank, last = column_of(cells).numbers
    assert first < last and np.isnan(blank)
    assert column_of([*cells] * 100 + ["soon"]).numbers is None


def test_other_columns_are_single_values_and_the_likeliest_of_many():
    row = {"judge": 1, "meta": {"system": "a"}, "logprobs": [0.1]}
    for source in ([row], pl.DataFrame([row]), pd.DataFrame([row])):
        assert [c.name for c in open_table(source).others(["Judge"])] == ["meta.system"]
    wide = {f"x{n}": np.arange(9) / 7 for n in range(300)} | {"day": range(9), "topic": ["a"] * 9}
    names = [column.name for column in open_table(wide).others([])]
    assert len(names) == limits.OTHER_COLUMNS and names[-2:] == ["day", "topic"]


def test_rows_can_be_taken_and_keep_their_numbers():
    ids = open_table(Upload("r.csv", CLEAN.encode())).take([500, 2]).read(["id"])["id"]
    assert (ids.texts(), [*ids.rows], [*ids.take([1]).rows]) == (["0500", "0002"], [502, 4], [4])


def test_frames_of_other_libraries():
    rows = pd.DataFrame(table_of(**AUDIT)).set_index("id")
    assert audit(rows)["counts"] == audit(pl.LazyFrame(table_of(**AUDIT)))["counts"] == AUDIT
    assert texts_of({"id": pd.array([2**60 + 1, None])}, "id") == [str(2**60 + 1), ""]
    assert texts_of({"id": ["\ud83d!"]}, "id") == ["?!"]


def test_thousands_are_slices_of_their_own():
    names, _ = column_of(["10", "10.0", "10,000", "1", "1.000"]).grouped()
    assert names == ["10", "10,000", "1", "1.000"]


@pytest.mark.parametrize(
    "dates",
    [
        ["2027-01-15", "2027-02-03"],
        ["2027-01-15T23:10:00Z", "2027-02-03 08:00"],
        ["15/01/2027", "03/02/2027"],
        ["1/15/27 3:00 PM", "2/3/27"],
        ["15.01.2027", "3.2.2027"],
        ["15-Jan-2027", "February 3, 2027"],
        ["20270115", "2027/02/03"],
        ["2027年01月15日", "2027年2月3日 08:00"],
        ["15/01/2027 UTC", "10:30 03/02/2027"],
        ["Fri Jan 15 10:00:00 2027", "Wed, 03 Feb 2027 10:00:00 +0100"],
        ["Fri 15/01/2027", "Wed 03/02/2027"],
        ["15 Jan 27", "Feb. 3rd, 2027"],
        ["2027-01-15 23:10:00.123+01:00", "20270203T080000Z"],
        [1_800_000_000_000_000, 1_801_641_600_000_000_000],
        pl.Series([dt.datetime(2027, 1, 15, 23), dt.datetime(2027, 2, 3)]),
        [46402, 46421.5],
        [1_800_000_000, 1_801_641_600_000],
        [pd.Timestamp("2027-01-15"), pd.Timestamp("2027-02-03").date()],
    ],
)
def test_dates_of_any_spelling_fall_into_the_same_weeks(dates):
    names, codes = read_periods(column_of(dates[::-1]), None)
    assert (names, codes.tolist()) == (["2027-01-11", "2027-02-01"], [1, 0])


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/02/2027", "03/02/2027"], "day first or month first"),
        (["13/02/2027", "02/13/2027"], "not a date"),
        (["2027-01-15", "March"], "not a date"),
        (["Mon 04/01/2027", "10:30 05/01/2027"], "day first or month first"),
        (["27-01-04", "27-01-18"], "start with the year"),
        (["45", "46", "3"], "last year's"),
        (["", "NA"], "no dates"),
    ],
)
def test_unclear_dates_are_never_guessed(dates, message):
    with pytest.raises(ValueError, match=message):
        read_periods(column_of(dates), None)


@pytest.mark.parametrize(
    ("cells", "dates", "names", "codes"),
    [
        (["Mon 04/01/2027", "10:30 04/01/2027"], "day-first", ["2027-01-04"], [0, 0]),
        (["10:30 04/01/2027", "2027-04-01"], "month-first", ["2027-03-29"], [0, 0]),
        (["27-01-04", "27-01-11"], "year-first", ["2027-01-04", "2027-01-11"], [0, 1]),
        (["2027-01-04", "", "NA"], None, ["2027-01-04"], [0, -1, -1]),
        ([2, 53, 1, None, 52], None, ["week 52", "week 53", "week 1", "week 2"], [3, 1, 2, -1, 0]),
        (["batch 52", "batch 1"], None, ["week 1", "week 52"], [1, 0]),
        (["2027-W01", "2026-W53"], None, ["2026-W53", "2027-W01"], [1, 0]),
    ],
)
def test_periods_come_in_the_order_of_time(cells, dates, names, codes):
    found, periods = read_periods(column_of(cells), dates)
    assert (found, periods.tolist()) == (names, codes)


def test_a_whole_year_of_weeks_starts_where_the_table_does():
    assert read_periods(column_of([*range(30, 53), *range(1, 30)]), None)[1].tolist() == [
        *range(52)
    ]


@pytest.mark.parametrize("dates", ["day-first", "month-first"])
def test_a_year_is_not_taken_for_a_day(dates):
    with pytest.raises(ValueError, match="year-first"):
        read_periods(column_of(["27-01-04", "27-01-11"]), dates)
