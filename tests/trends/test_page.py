"""The curve's tab in the evidence window."""

from html import escape

from tests.pages.harness import checked, click, open_page, shown_text
from tests.pages.test_evidence_pages import markup
from tests.tasks.particles import particle_study
from tests.trends.texts import GENRES, OBJECT_FIRST, OV, VERB_FIRST, VO, history

RIVAL = "Its rival, for the share A / (A + B)"


def on_tab(app, title="Curve"):
    """AppTest does not send a tab's state back, as a browser does."""
    app.session_state["evidence tab"] = title
    return checked(app.run())


def choose(app, label, value, tab="Curve"):
    [box] = [each for each in (*app.selectbox, *app.text_area) if each.label == label]
    box.set_value(value)
    return on_tab(app, tab)


def test_a_fragment_is_plotted_against_a_rival_that_was_found():
    app = on_tab(open_page("fragments", study=history(), fragment=OV))
    assert history().trend(OV).summary in shown_text(app)
    choose(app, RIVAL, VO)
    choose(app, "A line for each", "genre")
    for summary in history().trend(OV, "year", VO, by="genre").slopes["summary"]:
        assert summary in shown_text(app)
    assert f"<td>{escape(GENRES[0])}</td><td>1200 to 1299</td>" in markup(app)
    choose(app, "Over", "written")
    assert "no number for written: 8 of 320" in shown_text(app)


def test_a_query_is_plotted_from_the_search_page_against_a_typed_rival():
    app = open_page("search", study=history())
    checked(app.text_area[0].set_value(OBJECT_FIRST).run())
    assert history().trend(OBJECT_FIRST).summary in shown_text(click(app, "Plot it"))
    choose(app, RIVAL, "Type a rival…")
    assert "the rival has no match" in shown_text(choose(app, "Edit this into the rival", "VP < XP"))
    choose(app, "Edit this into the rival", VERB_FIRST)
    assert history().trend(OBJECT_FIRST, rival=VERB_FIRST).summary in shown_text(app)


def test_a_study_without_numbers_has_the_table_by_class():
    study = particle_study()
    app = on_tab(open_page("fragments", study=study, fragment="(NP-object (DT) (NN))"), "Rivals")
    rival = study.rivals("(NP-object (DT) (NN))")["rival"][0]
    choose(app, RIVAL, rival, "Rivals")
    for row in study.shares("(NP-object (DT) (NN))", rival).itertuples():
        assert f"<td>{row.matches}</td><td>{row.rival_matches}</td>" in markup(app)
    assert "A curve needs a number" in shown_text(app)
