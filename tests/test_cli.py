import json
import shlex
import subprocess
import sys
from unittest.mock import Mock

import pandas as pd
import pytest

from judgestats.cli import main
from tests.auditing.tables import AUDIT, table_of

OPTIONS = ["--judge", "judge", "--human", "human", "--fail", "fail"]


def test_audit_save_and_redraw(tmp_path, capsys):
    table, saved = tmp_path / "r.csv", str(tmp_path / "audit.json")
    pd.DataFrame(table_of(**AUDIT)).to_csv(table)
    assert main(["audit", str(table), *OPTIONS, "--target", "20%", "--json", "--save", saved]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["counts"], found["target"]) == (AUDIT, {"rate": 0.2, "status": "met"})
    assert main(["redraw", saved]) == 0
    assert "About 11.3%" in capsys.readouterr().out
    assert main(["audit", str(table), *OPTIONS, "--html", str(table)]) == 2
    assert len(pd.read_csv(table)) == 640


def test_counts(capsys):
    assert main(["counts", *(f"--{name}={count}" for name, count in AUDIT.items())]) == 0
    assert "About 11.3%" in capsys.readouterr().out


def test_a_fault_is_one_line_that_names_an_option(tmp_path):
    (tmp_path / "r.csv").write_text("judge,human\nfine,pass\n")
    command = [sys.executable, "-m", "judgestats", "audit", tmp_path / "r.csv", *OPTIONS]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert '--passing "fine"' in done.stderr


def test_notebooks_keeps_a_readers_edits(tmp_path, capsys):
    (tmp_path / "01-screening-test.ipynb").write_text("mine")
    assert main(["notebooks", str(tmp_path)]) == 0
    assert (tmp_path / "01-screening-test.ipynb").read_text() == "mine"
    assert (tmp_path / "02-correcting-the-rate.ipynb").exists()
    assert "Kept your own 01-screening-test.ipynb" in capsys.readouterr().out


@pytest.fixture
def results(tmp_path):
    pd.DataFrame(table_of(**AUDIT)).assign(topic="t", answer="Yes").to_csv(tmp_path / "r.csv")
    return str(tmp_path / "r.csv")


@pytest.mark.parametrize(("target", "status"), [("20%", 0), ("5%", 1), ("10%", 3)])
def test_check_sets_the_exit_status(results, target, status):
    assert main(["audit", results, *OPTIONS, "--target", target, "--check"]) == status
    assert main(["audit", results, *OPTIONS, "--target", target]) == 0


def test_check_with_nothing_to_check_is_a_fault(results):
    assert main(["audit", results, *OPTIONS, "--check"]) == 2


def test_an_option_given_twice_is_refused(results, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["audit", results, *OPTIONS, "--by", "topic", "--by", "answer"])
    assert "--by takes one value" in capsys.readouterr().err


@pytest.mark.parametrize("named", [[], ["--judge", "jugde"]])
@pytest.mark.parametrize(
    "words", [("fail", "pass"), (True, False), ("made up", "grounded"), (2, 5)]
)
def test_with_no_judge_or_a_wrong_one_a_working_command_is_printed(named, words, tmp_path, capsys):
    table = pd.DataFrame(table_of(**AUDIT)).rename(columns={"judge": "gpt says", "human": "review"})
    meanings = dict(zip(("fail", "pass"), words, strict=True)) | {"": None}
    table = table.assign(**{name: table[name].map(meanings) for name in ("gpt says", "review")})
    if words == (2, 5):
        table.loc[0, ["gpt says", "review"]] = 1
        table = table.sample(frac=1, random_state=0).assign(review=lambda t: t["gpt says"][:99])
    table.assign(topic=["a", "b"] * 320).to_csv(tmp_path / "my results.csv", index=False)
    assert main(["audit", str(tmp_path / "my results.csv"), *named]) == 2
    assert main(shlex.split(capsys.readouterr().err.splitlines()[-1])[1:]) == 0
    assert ("average" if words == (2, 5) else "About 11.3%") in capsys.readouterr().out


@pytest.mark.parametrize(
    ("error", "status", "says"),
    [(KeyboardInterrupt, 130, "Interrupted"), (MemoryError, 2, "memory")],
)
def test_an_interruption_is_one_line(error, status, says, results, monkeypatch, capsys):
    monkeypatch.setattr("judgestats.auditing._commands.audit", Mock(side_effect=error))
    assert main(["audit", results, *OPTIONS]) == status
    assert says in capsys.readouterr().err


def test_a_report_loads_no_figure_or_widget(results):
    script = (
        "import sys, judgestats as js;"
        f"js.audit({results!r}, judge='judge', human='human', fail='fail').to_html();"
        "print({'matplotlib', 'ipywidgets', 'judgestats.figures'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
