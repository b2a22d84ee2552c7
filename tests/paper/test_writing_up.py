"""A regression's files, the methods and their script, the page and the command."""

import runpy
import subprocess
from dataclasses import replace
from io import BytesIO
from shutil import which

import docx
import pandas as pd
import pytest

import tkcore
from tests.paper.letters import SCOPE, SPLIT, choice, sentences, table
from tkcore.analysis.checking.sheet import Selection
from tkcore.cli.main import main
from tkcore.drawing import result_file
from tkcore.studies.report.methods import methods_paragraphs
from tkcore.studies.report.page import write_report
from tkcore.studies.work import Exhibit

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
AWKWARD = ("[a] 50% \\input{x} <b>", "=1+1 & $_")


def awkward_study():
    ids = choice().hits().ids
    return choice().with_codes({"id": ids, "kind": AWKWARD * (len(ids) // 2)})


def test_word_csv_and_excel_keep_a_users_text():
    study = awkward_study()
    fit = study.regression("kind * scale(year)")
    document = docx.Document(BytesIO(result_file(fit, "docx")))
    rows = [[cell.text for cell in row.cells] for row in document.tables[0].rows]
    assert [row[0] for row in rows[3:5]] == sorted(AWKWARD) and rows[3][1::2][:2] == ["128", "baseline"]
    assert float(rows[4][3].replace("−", "-")) == pytest.approx(fit.table["estimate"][1], abs=0.005)
    assert (len(document.tables), len(document.inline_shapes)) == (3, 3)
    written = pd.read_csv(BytesIO(result_file(fit, "csv")))
    assert written.query("kind == 'estimate'")["se"].tolist() == pytest.approx(fit.table["se"])
    assert "'=1+1 & $_" in set(written["level"])
    assert set(pd.read_excel(BytesIO(result_file(study.hits().coding_table(), "xlsx")))["kind"]) == set(
        AWKWARD
    )


@pytest.mark.skipif(not which("pdflatex") or not which("pdftotext"), reason="needs LaTeX and Poppler")
def test_latex_compiles_and_keeps_a_users_text(tmp_path):
    tkcore.export(awkward_study().regression("kind"), tmp_path / "fit.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "fit.tex"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "fit.pdf", "-"], cwd=tmp_path, text=True)
    assert AWKWARD[0] in text and "baseline" in text


def worked_on():
    study = sentences().with_coding("pronoun", {"yes": "NP=object < PRP"}, "no", query=SPLIT, scope=SCOPE)
    sample = study.hits(SPLIT).coding_table(30)
    study = study.with_codes(sample.assign(keep=sample.index >= 3), SPLIT).with_note(
        "F", "(NP (PRP it))", starred=True
    )
    selection = Selection(tkcore.Query(SPLIT), tkcore.Query(SCOPE), is_scope=True)
    starred = (
        Exhibit("table", selection, ("pronoun", "side")),
        Exhibit("curve", selection, ("pronoun",), "year"),
    )
    work = replace(study.work, starred=starred, citation="Letters (Nobody 1700)")
    return study.replace(
        work=work.with_fit(Exhibit("regression", selection, formula="pronoun + (1 | document)"))
    )


def test_the_methods_name_the_work_and_their_script_remakes_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tkcore.save_study(worked_on(), "s.study")
    study = tkcore.load_study("s.study")
    methods = " ".join(methods_paragraphs(study))
    for words in (
        "The corpus was Letters (Nobody 1700).",
        "were checked, and 3 were rejected",
        "In a random sample of 30, the precision was 90.0%",
        "yes, NP=object < PRP",
        "A ~ pronoun + (1 | document)",
        "in the column document, was the author",
    ):
        assert words in methods
    assert "Likelihood-ratio tests" in write_report(study)
    (tmp_path / "letters.tsv").write_bytes(table().data)
    (tmp_path / "again.py").write_text(study.python(), "utf-8")
    runpy.run_path("again.py")
    for exhibit in study.work.exhibits:
        assert (tmp_path / f"remade/{exhibit.kind}-1.csv").read_bytes() == result_file(
            study.result(exhibit), "csv"
        )
    assert {"starred-1.pdf", "starred-1-curve.pdf", "regression-1.docx"} <= {
        f.name for f in tmp_path.glob("remade/*")
    }


def test_the_command_fits_with_a_table_of_codes(tmp_path, capsys):
    (tmp_path / "letters.tsv").write_bytes(table().data)
    arguments = ["regression", str(tmp_path / "letters.tsv"), "pronoun", "--recipe", "particle"]
    sites = tkcore.Study(tkcore.read(tmp_path / "letters.tsv", recipe="particle")).sites()
    sites.assign(pronoun=sites["object"] == "it").to_csv(tmp_path / "coded.csv", index=False)
    assert main([*arguments, "--codes", str(tmp_path / "coded.csv")]) == 0
    assert "More split: having pronoun" in capsys.readouterr().out
    assert (
        main(
            [
                *arguments,
                "--codes",
                str(tmp_path / "coded.csv"),
                "--out",
                str(tmp_path / "coded.csv"),
                "--force",
            ]
        )
        == 1
    )
