import re

import pytest

import tkcore
from tests.pages.harness import checked, open_page, sample_data, shown_text
from tkcore.kernels import KERNELS

FIRST, SECOND = "(NP (D a) (N cat))", "(NP (D a) (A big) (N cat))"


def lab(first=FIRST, second=SECOND):
    app = open_page("kernel_lab")
    app.text_area[0].set_value(first)
    return checked(app.text_area[1].set_value(second).run())


@pytest.mark.parametrize("name", KERNELS)
def test_contributions_and_deltas_add_up_to_the_value_shown(name):
    app = checked(lab().radio[0].set_value(name).run())
    value = tkcore.gram([FIRST], [SECOND], kernel=name, normalize=False)[0, 0]
    assert app.dataframe[0].value["Value"][list(KERNELS).index(name)] == pytest.approx(value)
    totals = re.findall(r"add up to \*\*([^*]+)\*\*", shown_text(app))
    assert list(map(float, totals)) == pytest.approx([value, value], rel=1e-5)


def test_the_delta_table_names_its_nodes():
    assert list(lab().dataframe[1].value.index) == ["2 D ‹a›", "4 N ‹cat›"]


def test_a_broken_tree_is_explained():
    assert "First tree: unbalanced brackets" in shown_text(lab("(NP (D a)"))


def test_trees_that_share_nothing_say_so():
    assert "share no fragment" in shown_text(lab("(A b)", "(C d)"))


def test_too_many_shared_fragments_still_leave_the_values_and_deltas():
    wide = f"(S {' '.join(f'(A{n} w{n})' for n in range(40))})"
    app = lab(wide, wide)
    assert "too many fragments" in shown_text(app)
    assert len(app.dataframe) == 2


def test_a_sentence_can_be_picked():
    app = checked(open_page("kernel_lab").selectbox(key="lab First tree picked").set_value(3).run())
    assert app.text_area[0].value == str(sample_data().bank.trees[3])
