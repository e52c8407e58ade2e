import io
import json

import polars as pl
import pytest

import beliefnet as bn
from beliefnet.cli import main


@pytest.fixture(autouse=True)
def files(people, people_net, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bn.save(people_net, "net.json")
    table = people.clone()
    table[4, "age"], table[6, "sex"], table[8, "role"] = 390, "Mael", "=cmd()<b>\x1b[31m"
    table.write_csv("people.csv")
    table.tail(500).drop("weight").write_csv("new.csv")


def run(capsys, line):
    assert main(line.split()) == 0
    return capsys.readouterr()


def test_score_to_a_pipe_gives_csv_and_reports_beside_it(capsys, people_net):
    out, err = run(capsys, "score net.json people.csv")
    assert pl.read_csv(io.StringIO(out))["log_loss"].to_list() == pytest.approx(
        bn.score(people_net, "people.csv")["log_loss"].to_list()
    )
    assert "unseen label counts as a gap in 2 rows" in err


def test_score_to_a_file_prints_the_summary(capsys):
    out, _ = run(capsys, "score net.json new.csv -o scores.parquet")
    assert "no column for weight" in out
    summary = json.loads(run(capsys, "score net.json new.csv -o scores.csv --json").out)
    assert summary["mean_log_loss"] == pytest.approx(pl.read_parquet("scores.parquet")["log_loss"].mean())
    assert summary["missing_columns"] == ["weight"]


def test_predict(capsys, people):
    record = json.loads(run(capsys, "predict net.json new.csv SEX --json").out)
    right = [
        answer["sex"] == sex for answer, sex in zip(record["answers"], people["sex"].tail(500), strict=True)
    ]
    assert record["accuracy"] == {"sex": pytest.approx(sum(right) / 500)}
    out, _ = run(capsys, "predict net.json people.csv --fill -o filled.csv")
    assert f"Filled {sum(people.null_count().row(0))} gaps" in out


def test_evaluate(capsys, people, tmp_path):
    out, _ = run(capsys, "evaluate net.json people.csv --test new.csv -o report.html")
    for text in (out, (tmp_path / "report.html").read_text()):
        assert all(
            part in text for part in ("most improbable test rows", "Contingency Table Fit", "what-if gain")
        )
        assert "\x1b" not in text
    bn.save(bn.learn(people, method="tree"), "tree.json")
    run(capsys, "evaluate net.json people.csv --against tree.json --folds 2 --no-what-if -o figures.csv")
    assert pl.read_csv("figures.csv")["network"].to_list() == ["net.json"] * 2 + ["tree.json"] * 2


def test_audit_keeps_labels_as_text(capsys, tmp_path):
    out, _ = run(capsys, "audit net.json people.csv -o sheet.csv")
    assert all(part in out for part in ("390", "Mael", "out of range"))
    assert "\x1b" not in out
    assert ",'=cmd()" in (tmp_path / "sheet.csv").read_text()
    run(capsys, "audit net.json people.csv --no-refit -o sheet.html")
    assert "=cmd()&lt;b&gt;" in (tmp_path / "sheet.html").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "score net.json people.csv -o people.csv",
        "score net.json people.csv -o scores.png",
        "audit net.json people.csv -o people.csv",
        "audit net.json people.csv --error-rate 5",
        "evaluate net.json people.csv --test new.csv -o new.csv",
        "predict net.json people.csv",
        "predict net.json absent.csv sex -o out.csv",
    ],
)
def test_mistakes_get_one_message_and_change_no_file(line, capsys, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(line.split()) != 0
    assert capsys.readouterr().err.startswith("Error: ")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
