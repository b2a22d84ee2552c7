import pytest

from pages.widgets.shell.tabs import Tabs


@pytest.fixture
def connected():
    return {"first", "second", "third"}


@pytest.fixture
def tabs(connected):
    return Tabs(connected.__contains__)


def test_a_reload_takes_over_the_tab_in_its_address(tabs, connected):
    first, second = tabs.claim("first", None), tabs.claim("second", None)
    connected -= {"first", "second"}
    assert tabs.claim("third", first.id) is first
    assert second.session == "second"


def test_a_copy_of_an_open_tab_starts_alike_and_then_goes_its_own_way(tabs):
    first = tabs.claim("first", None)
    first.study_id, first.memory["view"] = "verbs", "grammar"
    second = tabs.claim("second", first.id)
    assert (second.study_id, second.memory) == ("verbs", {"view": "grammar"})
    assert second.id != first.id
    second.study_id, second.memory["view"] = "nouns", "words"
    assert (first.study_id, first.memory) == ("verbs", {"view": "grammar"})


def test_a_new_tab_prefers_a_closed_one_that_left_a_job(tabs, connected):
    first, second = tabs.claim("first", None), tabs.claim("second", None)
    second.used = first.used + 1
    connected -= {"first", "second"}
    assert tabs.claim("third", None, busy={first.id}) is first


def test_an_id_from_before_a_restart_is_kept_only_if_well_formed(tabs):
    assert tabs.claim("first", "0a1b2c").id == "0a1b2c"
    assert tabs.claim("second", "a@b").id != "a@b"


def test_old_closed_tabs_are_forgotten_unless_they_have_a_job(tabs, connected):
    idle, working = tabs.claim("first", None), tabs.claim("second", None)
    idle.used = working.used = idle.used - 7 * 24 * 3600
    connected -= {"first", "second"}
    tabs.forget_old(busy={working.id})
    assert tabs.claim("third", idle.id) is working
