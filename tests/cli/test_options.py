"""One table of options drives the library's arguments, the flags and a study's script."""

import argparse
import inspect
import re

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

import tkcore
from tkcore.learning.settings import OPTIONS
from tkcore.options.forms import PER_CLASS
from tkcore.options.option import add_flags, by_name, given
from tkcore.options.reading import READING
from tkcore.options.training import TRAINING
from tkcore.reading.options import ReadOptions

NAMES = st.text("a-1=,\\/{$ ", min_size=1, max_size=4).filter(lambda name: name == name.strip() != "--")
PARSER = argparse.ArgumentParser(exit_on_error=False)
add_flags(PARSER, READING)


def from_flags(*words):
    return ReadOptions.of(**given(PARSER.parse_args(words), READING))


def assert_comes_back(options):
    arguments = options.arguments()
    assert ReadOptions.of(**arguments) == options
    words = [word for name, value in arguments.items() for word in by_name(READING)[name].words(value)]
    assert from_flags(*words) == options


@for_any(
    rename=st.dictionaries(NAMES, NAMES, max_size=2),
    drop=st.lists(NAMES, max_size=2),
    variants=st.none() | st.dictionaries(NAMES, NAMES, min_size=1, max_size=2),
)
def test_any_name_survives_the_command_line(rename, drop, variants):
    assert_comes_back(ReadOptions.of(rename=rename, drop=drop, variants=variants))


@for_any(st.dictionaries(NAMES, st.sampled_from([1, 2.5]), min_size=1, max_size=3))
def test_any_class_can_be_given_a_number(values):
    assert PER_CLASS.read(*PER_CLASS.write(values)) == values


@pytest.mark.parametrize(
    "arguments",
    [
        {"rename": {"-1": "a=b"}, "keep": "a=b", "bins": [-5, 1500.5], "view": "lct,lemma"},
        {"where": {"genre": ["news", "voyage"], "year": (None, 1600)}, "tree": ["a", "b"], "numeric": True},
        {"where": ["year=1500..", "year=..1600"], "bin_width": 0.5, "max_per_document": 3},
        {"where": {"date": ("2020-03", 2021)}, "bins": "2020-03,2020-07-15"},
        {"task": "boundaries", "adjuncts": True, "nearby_candidates": True, "encoding": "cp1251"},
    ],
)
def test_options_come_back_from_their_arguments_and_their_flags(arguments):
    options = ReadOptions.of(**arguments)
    assert options.arguments().keys() >= arguments.keys()
    assert_comes_back(options)


def test_names_that_need_no_escape_are_read_as_they_are_typed():
    typed = from_flags("--rename", "Case=Nom=subject", "--rename", r"S\NP=verb")
    assert typed.classes.rename == {"Case=Nom": "subject", r"S\NP": "verb"}


def test_a_number_or_one_for_each_class():
    assert PER_CLASS.read("2.5") == 2.5
    assert PER_CLASS.read("Cause(e1,e2)=5,Other=0.5") == {"Cause(e1,e2)": 5, "Other": 0.5}


def test_a_name_with_two_values_is_refused():
    with pytest.raises(tkcore.InputError, match="'a' is given twice"):
        from_flags("--variant", "a=NP=x", "--variant", "a=VP=x")


def test_a_misspelt_argument_is_refused():
    with pytest.raises(tkcore.InputError, match="no option 'documents'"):
        tkcore.read(tkcore.SAMPLE, documents="author")


@pytest.mark.parametrize(("function", "table"), [(tkcore.read, READING), (tkcore.train, TRAINING)])
def test_help_describes_every_argument(function, table):
    names = inspect.signature(function).parameters
    assert names.keys() >= by_name(table).keys()
    assert set(re.findall(r"^    (\w+): ", function.__doc__, re.MULTILINE)) == set(names)


def test_every_setting_has_an_option():
    assert set(OPTIONS) <= by_name(TRAINING).keys()


@pytest.mark.parametrize("name", ["inspect", "search", "train", "findings", "trend"])
def test_examples_are_quoted_so_that_every_shell_takes_them(command, name):
    examples = re.findall(r"^  tkcore .*", command(name, "--help").out, re.MULTILINE)
    assert examples and not [each for each in examples if set(each) & set("'$!")]
