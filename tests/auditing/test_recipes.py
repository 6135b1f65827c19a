"""Runs the manual's recipes. The scripts in stored/ made the real tools write their exports."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import judgestats as js
from tests.auditing.tables import AUDIT, table_of

PAGE = (Path(__file__).parents[2] / "book" / "files.md").read_text(encoding="utf-8")
STORED = Path(__file__).parent / "stored"
ROWS = pd.DataFrame(table_of(**AUDIT)).sample(frac=1, random_state=0)
CHECKED = ROWS[ROWS.human != ""]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recipe(tool, block=0, name="correctness"):
    """The report of one of a tool's recipes, and how many clusters it declared."""
    start, own = (
        re.findall(r"```python\n(.*?)```", PAGE[PAGE.index(heading) :], re.DOTALL)[at]
        for heading, at in (("## Recipes", 0), (f"### {tool}", block))
    )
    own = own.replace("correctness", name)
    audit, names, clusters = js.audit, {}, []

    def watched(table, **options):
        if name := options.get("cluster"):
            clusters.extend(
                [row[name] for row in table] if isinstance(table, list) else table[name]
            )
        return audit(table, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(js, "audit", watched)
        exec(start + own, names)
    return names["report"].to_dict(), len({*clusters})


def test_inspect():
    shutil.copy(STORED / "inspect-graded.json", "inspect-log.json")
    Path("labels.csv").write_text("item,human\nq1/1,fail\nq2/2,pass\nq3/2,fail\n")
    found, clusters = recipe("Inspect")
    assert found["counts"] == js.Counts(4, 2, 2, 0, 0, 1).to_dict()
    assert (found["no_verdict"]["count"], clusters) == (2, 4)


def test_promptfoo():
    shutil.copy(STORED / "promptfoo.json", ".")
    labels = "testIdx,promptIdx,human\n0,0,pass\n2,0,fail\n1,1,pass\n3,1,fail\n"
    Path("labels.csv").write_text(labels)
    found, clusters = recipe("promptfoo")
    assert {part["name"]: part["counts"] for part in found["slices"]} == {
        "0": js.Counts(0, 4, 0, 0, 1, 1).to_dict(),
        "1": js.Counts(2, 2, 1, 0, 0, 1).to_dict(),
    }
    assert (found["no_verdict"]["count"], clusters) == (8, 4)


def test_langsmith():
    shutil.copy(STORED / "langsmith.csv", ".")
    found, clusters = recipe("LangSmith")
    assert found["counts"] == js.Counts(2, 5, 1, 1, 1, 2).to_dict()
    assert (found["no_verdict"]["count"], clusters) == (3, 5)


@pytest.mark.parametrize("name", ["correctness", "boolean", "numeric"])
def test_langfuse(name):
    shutil.copy(STORED / "langfuse.json", ".")
    found, clusters = recipe("Langfuse", 1, name)
    assert (found["counts"], clusters) == (js.Counts(2, 3, 1, 1, 1, 1).to_dict(), 3)


@pytest.mark.parametrize(
    ("kind", "values", "labels"),
    [
        ("NUMERIC", (0.0, 1.0), ("", "")),
        ("BOOLEAN", (0, 1), ("False", "True")),
        ("CATEGORICAL", (0, 0), ("incorrect", "correct")),
        ("CATEGORICAL", (1, 0), ("incorrect", "correct")),
    ],
)
def test_langfuse_csv(kind, values, labels):
    scores = [
        {
            "traceId": f"t{int(item) % 320}",
            "observationId": f"o{item}" if int(item) >= 320 else "",
            "name": name,
            "source": source,
            "dataType": kind,
            "value": values[verdict == "pass"],
            "stringValue": labels[verdict == "pass"],
        }
        for rows, rater, name, source in [
            (ROWS, "judge", "correctness", "EVAL"),
            (ROWS, "judge", "tone", "EVAL"),
            (CHECKED, "human", "correctness", "ANNOTATION"),
        ]
        for item, verdict in zip(rows.id, rows[rater], strict=True)
    ]
    pd.DataFrame(scores).to_csv("langfuse.csv", index=False)
    found, clusters = recipe("Langfuse", 2)
    assert (found["counts"], clusters) == (AUDIT, 320)


def test_label_studio():
    shutil.copy(STORED / "label-studio.json", ".")
    Path("results.csv").write_text("id,judge\nq1,pass\nq2,pass\nq3,pass\nq4,fail\nq5,fail\n")
    assert recipe("Label Studio")[0]["counts"] == js.Counts(2, 3, 1, 1, 1, 1).to_dict()
