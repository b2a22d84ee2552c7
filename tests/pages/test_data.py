"""The Data page without a browser."""

import shutil
import socket
from collections import Counter

import pytest

from tests.pages.harness import checked, click, finish_jobs, open_page, shown_text
from tkcore.formats.files.catalogue import CATALOGUE

TREES = "".join(f"( (IP-MAT (PRO-N hún-hún) (VBDI las{number}-lesa)))\n" for number in range(12))


def widget(widgets, label):
    [found] = [each for each in widgets if each.label.startswith(label)]
    return found


def read_path(app, path):
    widget(app.text_input, "Or the path of a file").set_value(str(path))
    return finish_jobs(click(app, "Read"))


def upload(app, label, name, data):
    widget(app.file_uploader, label).set_value((name, data, "application/octet-stream"))
    return finish_jobs(checked(app.run()))


def loaded(app):
    return app.session_state["tab"].data


@pytest.fixture
def periods(tmp_path):
    (tmp_path / "texts").mkdir()
    for name in ("saga", "law"):
        for year in range(1150, 2000, 60):
            (tmp_path / "texts" / f"{year}.{name}.psd").write_text(TREES, encoding="utf-8")
    return read_path(open_page("data"), tmp_path / "texts")


def test_the_sample_says_what_it_is_and_offers_both_trees():
    app = click(open_page("data"), "Try the sample")
    assert "model-written and model-labelled" in shown_text(app)
    assert (len(loaded(app).bank), loaded(app).is_sample) == (655, True)
    checked(widget(app.selectbox, "Trees").select("dependency").run())
    checked(widget(app.selectbox, "How dependencies").select("loct").run())
    assert (loaded(app).bank.kind, loaded(app).bank.options.view.structure) == ("dependency", "loct")


def test_years_in_file_names_become_three_periods_with_the_grammar_view(periods):
    bank = loaded(periods).bank
    assert Counter(bank.labels) == {"before 1400": 120, "from 1400 to 1699": 120, "from 1700": 120}
    assert str(bank.trees[0]) == "(ROOT (IP-MAT (PRO-N hún) (VBDI _)))"
    checked(widget(periods.text_input, "A new class starts").set_value("1500").run())
    checked(widget(periods.checkbox, "Use a random sample").check().run())
    checked(widget(periods.number_input, "Most trees").set_value(2).run())
    assert Counter(loaded(periods).bank.labels) == {"before 1500": 24, "from 1500": 36}


def test_classes_are_merged_and_dropped(periods):
    widget(periods.multiselect, "Classes to rename").set_value(["before 1400", "from 1400 to 1699"])
    widget(periods.text_input, "New name").set_value("*early*")
    click(periods, "Apply")
    assert Counter(loaded(periods).bank.labels) == {"*early*": 240, "from 1700": 120}
    checked(widget(periods.multiselect, "Drop").set_value(["from 1700"]).run())
    assert "only one class, *early*" in shown_text(periods)
    assert len(loaded(periods).bank) == 360


def test_a_label_table_and_test_data(periods):
    upload(periods, "Table of labels", "wrong.csv", b"id,hand\nnone,a\n")
    assert "none of its ids" in shown_text(periods)
    upload(periods, "Table of labels", "hands.csv", b"file,hand\n1150.law,A\n1210.law,B\nnew,B\n")
    assert Counter(loaded(periods).bank.labels) == {"A": 12, "B": 12}
    upload(periods, "Test files", "new.psd", TREES.encode())
    assert loaded(periods).test.labels == ["B"] * 12
    assert "12 of the 12 test trees are also in the training data" in shown_text(periods)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\x00\x01\xff" * 50, "bad.mrg"),
        (b"(S (NN x)", "line 1"),
        (TREES.encode(), "No classes"),
    ],
)
def test_bad_input_is_explained_and_what_was_loaded_stays(data, message):
    app = click(open_page("data"), "Try the sample")
    upload(app, "Your files", "bad.mrg", data)
    assert message in shown_text(app)
    assert len(loaded(app).bank) == 655


def test_files_are_read_again_in_another_encoding():
    table = "label\ttree\na\t(S (NN кот))\nb\t(S (NN пёс))\n".encode("windows-1251")
    app = upload(open_page("data"), "Your files", "ru.tsv", table)
    assert loaded(app).bank.contexts[0].words != ("кот",)
    widget(app.selectbox, "Encoding").select("windows-1251")
    finish_jobs(click(app, "Read the last files again"))
    assert loaded(app).bank.contexts[0].words == ("кот",)
    assert "Files are read as: windows-1251" in shown_text(app)


def test_a_corpus_with_roles_starts_on_that_task(tmp_path):
    rows = [
        "Otters NNS (TOP(S(NP*) - - - - * (ARG0*)",
        "eat VBP (VP* eat 01 - - * (V*)",
        "fish NN (NP*)))) - - - - * (ARG1*)",
    ]
    lines = "".join(f"doc 0 {number} {row} -\n" for number, row in enumerate(rows))
    (tmp_path / "a.gold_conll").write_text(f"#begin document (doc); part 000\n{lines}\n#end document\n")
    app = finish_jobs(read_path(open_page("data"), tmp_path / "a.gold_conll"))
    assert loaded(app).bank.labels == ["ARG0", "ARG1"]
    assert widget(app.multiselect, "Drop").options == ["ARG0", "ARG1"]


def test_a_bad_pattern_is_explained(periods):
    checked(widget(periods.selectbox, "Take the classes").set_value("a pattern of my own").run())
    checked(widget(periods.text_input, "Pattern").set_value("(a").run())
    assert "not a regular expression" in shown_text(periods)
    checked(widget(periods.text_input, "Pattern").set_value(r"\.(\w)").run())
    assert set(loaded(periods).bank.labels) == {"s", "l"}


def test_a_catalogue_corpus_opens_with_its_label_and_test_file(corpora, monkeypatch):
    entry = CATALOGUE["qc"]
    entry.folder.mkdir(parents=True)
    for file in entry.files:
        shutil.copy(next((corpora / "qc").rglob(file.name)), entry.folder)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TKCORE_CATALOGUE_MIRROR", f"http://127.0.0.1:{silent.getsockname()[1]}")
        app = finish_jobs(click(open_page("data"), "Open"))
    assert (len(loaded(app).bank), len(loaded(app).test), len(set(loaded(app).bank.labels))) == (5452, 500, 6)
    assert "Li and Roth" in shown_text(app)


def test_a_shared_server_offers_no_paths(monkeypatch):
    monkeypatch.setenv("TKCORE_SHARED", "1")
    monkeypatch.setattr("pages.widgets.shell.session.visitor_token", lambda: "a" * 32)
    app = click(open_page("data"), "Try the sample")
    assert loaded(app) is not None
    assert not [box for box in app.text_input if "path" in box.label]
    assert not any("pattern" in option for option in widget(app.selectbox, "Take the classes").options)
