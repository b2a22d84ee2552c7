import pytest

from tests.pages.harness import checked, finish_jobs, open_page, shown_text, visit

MODEL = """SVM-light Version V5.01-TK-1.5
5 # kernel type
1 # kernel parameter -L
T # kernel parameter -C
1 # kernel parameter -F
0 # kernel parameter -N
S # kernel parameter -W
3 # number of support vectors plus 1
0.5 # threshold b, each following line is a SV (starting with alpha*y)
1 |BT| (S (W who)) |ET|
-1 |BT| (S (W where)) |ET|
"""


def upload(app, text, number=0):
    app.file_uploader[number].set_value(("my *model*", text.encode(), "text/plain"))
    return checked(app.run())


@pytest.fixture
def app():
    return finish_jobs(upload(open_page("imported_model"), MODEL))


def test_fragments_and_the_norm_curve_follow_the_minimum_frequency(app):
    assert "2 support vectors" in shown_text(app)
    assert "0 fragments at L = 25" in shown_text(app)
    finish_jobs(checked(app.number_input[1].set_value(1).run()))
    assert "4 fragments at L = 25" in shown_text(app)
    [gallery] = [html.proto.body for html in app.get("html") if 'class="gallery"' in html.proto.body]
    assert "Tree diagram: S W who" in gallery
    assert "Tree diagram: S W where" not in gallery
    assert len(app.get("plotly_chart")) == 1


def test_trees_are_scored(app):
    finish_jobs(upload(app, "1 |BT| (S (W who)) |ET|\n-1 |BT| (S (W when)) |ET|\n", number=1))
    assert app.dataframe[0].value["Score"].tolist() == pytest.approx([3 - 1 - 0.5, -0.5])


def test_an_unsupported_setting_is_refused_by_name_and_the_open_model_stays(app):
    text = shown_text(upload(app, MODEL.replace("T # kernel", "+ # kernel")))
    assert "my *model*, line 4: -C +" in text
    assert "2 support vectors" in text


def test_the_filter_outlasts_another_L_and_another_page(app):
    app.radio[0].set_value("Against it (−1)")
    checked(app.text_input[0].set_value("where").run())
    finish_jobs(checked(app.number_input[0].set_value(5.0).run()))
    visit(visit(app, "studies"), "imported_model")
    assert (app.number_input[0].value, app.radio[0].value, app.text_input[0].value) == (
        5,
        "Against it (−1)",
        "where",
    )
