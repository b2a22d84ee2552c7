"""The Paper page."""

import pytest

from tests.pages.harness import checked, click, open_page, shown_text, workspace_of
from tests.paper.letters import JOINED, choice, variant_study
from tests.paper.test_writing_up import worked_on
from tkcore.common.locations import home
from tkcore.server.shelf import Shelf


@pytest.mark.parametrize("study", [choice, worked_on])
def test_every_step_of_the_page_runs(study):
    app = open_page("paper", study=study())
    for step, shows in [
        ("Code", "spreadsheet"),
        ("Count", "In brackets"),
        ("Curve", "The odds are"),
        ("Write up", ""),
    ]:
        app.session_state["paper tab"] = step
        assert shows in shown_text(checked(app.run())) and not app.error


def test_a_refined_study_takes_over_the_marks_of_an_earlier_one():
    ids = choice().hits().ids[:4]
    Shelf(home() / "studies").add(choice().with_codes({"id": ids, "keep": False}))
    app = open_page("paper", study=variant_study(joined=f"{JOINED} <2 PRT=particle"))
    assert "4 of 256 hits checked, 4 rejected" in shown_text(click(app, "Take them over"))


def test_a_finding_is_suggested_fitted_and_saved():
    app = open_page("paper", study=choice())

    def on_model(widget):
        app.session_state["paper tab"] = "Model"
        return checked(widget.run())

    on_model(app)
    on_model(app.toggle[0].set_value(True))
    on_model(next(each for each in app.button if "more with split" in each.label).click())
    on_model(next(each for each in app.button if each.label == "Fit").click())
    [fit] = workspace_of(app).studies.open(app.query_params["study"]).work.exhibits
    assert fit.formula.startswith("split ~ log(object_length) + scale(year, 1590, 10) + has_")
    assert "† Chosen because it stood out" in shown_text(on_model(app))
