"""Build a regression from menus, and show it as a journal would."""

from functools import partial
from itertools import combinations
from typing import Any

import streamlit as st

from pages.widgets.charts import download
from pages.widgets.paper.state import choices_for, offer_files, record, save, show_printed, star_exhibit
from pages.widgets.text import escape, notice
from tkcore import Regression, Study
from tkcore.analysis.checking.modelling import (
    default_formula,
    offered_groups,
    offered_predictors,
    suggestions,
)
from tkcore.analysis.checking.recording import with_rule
from tkcore.analysis.checking.sheet import FromFinding
from tkcore.analysis.checking.sites import Sites
from tkcore.analysis.regression.formula import Formula, Random, Variable, parse_formula
from tkcore.analysis.regression.r_script import r_script
from tkcore.drawing import regression_tables, result_file, to_r_csv
from tkcore.studies.work import Exhibit

_HELP = {
    "predictors": "Columns of the table for R. Lengths are logged, and other numbers centred.",
    "interactions": "Whether the effect of one predictor depends on another, such as the year's on sex.",
    "groups": "Each value gets a preference of its own, so that one writer or verb cannot pass for a rule.",
    "slopes": "Lets each value of a group have its own effect of a predictor, too.",
}


def show_modelling(study: Study, sites: Sites) -> None:
    hits = sites.hits
    if not (hits.has_rival or (hits.are_examples and study.bank.units)):
        notice("info", "A regression models a choice. Under Hits, type a query with its rival or its scope.")
        return
    last = next((each for each in study.work.last_fits if each.selection == hits.selection), None)
    built = _build(study, sites, parse_formula(last.formula) if last else default_formula(sites))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "The formula, which you can edit"
        formula = st.text_area(label, str(built), key=f"formula {built}", height="content")
        is_asked = st.button("Fit", type="primary")
    exhibit = Exhibit("regression", hits.selection, formula=formula.strip()) if is_asked else last
    if exhibit is None:
        return
    with st.spinner("Fitting the model and testing its terms…", show_time=True):
        fit = study.result(exhibit)
        sentences = fit.sentences
    if exhibit != last:
        save(lambda study: study.work.with_fit(exhibit))
        st.rerun()
    if formula.strip() not in (exhibit.formula, str(parse_formula(exhibit.formula))):
        notice(
            "warning",
            "What follows is the last fit, and not the formula above. Press Fit to bring it up to date.",
        )
    _show_fit(study, exhibit, fit, sentences)


def _build(study: Study, sites: Sites, start: Formula) -> Formula:
    ask, hits = choices_for(sites.hits.selection).ask, sites.hits
    offered = offered_predictors(sites) | {
        each.column: each for each in start.variables if each.column in sites.table
    }
    outcomes = sorted(set(hits.classes[hits.kept]))
    usual = start.outcome if start.outcome in outcomes else outcomes[0 if hits.has_rival else -1]
    top = st.columns([1, 4])
    outcome = ask(top[0].selectbox, "The odds of", "outcome", usual, options=outcomes)

    def many(place: Any, label: str, name: str, chosen: list[Any], options: list[Any], title: Any) -> Any:
        default = [each for each in chosen if each in options]
        return ask(
            place.multiselect, label, name, default, options=options, format_func=title, help=_HELP[name]
        )

    names = many(
        top[1],
        "Predictors",
        "predictors",
        [each.column for each in start.variables],
        list(offered),
        sites.described,
    )
    first, second, third = st.columns(3)
    crossed = [frozenset(each.column for each in term) for term in start.terms]
    pairs = list(combinations(names, 2))
    pairs = many(
        first,
        "Interactions",
        "interactions",
        [each for each in pairs if frozenset(each) in crossed],
        pairs,
        " × ".join,
    )
    every_group = list(dict.fromkeys([*offered_groups(sites), *start.groups]))
    groups = many(second, "Random intercepts", "groups", start.groups, every_group, str)
    sloped = [(each.slope.column, each.group) for each in start.random if each.slope]
    slopes = many(
        third, "Random slopes", "slopes", sloped, [(n, g) for n in names for g in groups], " by ".join
    )
    if hits.are_examples and st.toggle("Suggest predictors from the findings"):
        _suggest(study, sites, names)
    terms: list[tuple[Variable, ...]] = [(offered[name],) for name in names]
    terms += (tuple(offered[name] for name in pair) for pair in pairs)
    random = (*map(Random, groups), *(Random(group, offered[name]) for name, group in slopes))
    return Formula(outcome, tuple(terms), random)


def _suggest(study: Study, sites: Sites, names: list[str]) -> None:
    def add(rule: FromFinding) -> None:
        if record(sites.hits.selection, partial(with_rule, rule=rule)):
            choices_for(sites.hits.selection).remember("predictors", [*names, rule.name])

    with st.spinner("Looking at the findings…"):
        offers = suggestions(sites, study.work.controls)
    st.caption(
        "These stood out in the same data, so the table marks them with †." if offers else "There is none."
    )
    with st.container(horizontal=True):
        for label, rule in offers:
            text = escape(f"{rule.pattern.spelling}, more with {label}")
            st.button(text, icon=":material/add:", key=f"suggested {rule.name}", on_click=add, args=(rule,))


def _show_fit(study: Study, exhibit: Exhibit, fit: Regression, sentences: list[str]) -> None:
    name = f"{study.name} regression"
    st.markdown("\n".join(f"- {escape(each)}" for each in sentences))
    if fit.notes:
        notice("info", *fit.notes)
    with st.container(horizontal=True, key="fit-files"):
        star_exhibit(study, exhibit)
        offer_files(fit, name, "docx tex csv")
        download("Script for R", partial(r_script, fit), "regression", ".R", help="It reads sites.csv.")
        download("Its table, sites.csv", partial(to_r_csv, fit.sites), "sites", ".csv")
    estimates, *others = regression_tables(fit)
    show_printed(estimates._replace(notes=estimates.notes[:2]))
    for column, table in zip(st.columns(2, gap="large"), others, strict=False):
        with column:
            show_printed(table)
    left, right = st.columns(2, gap="large")
    with left:
        _show_figure(fit, f"{name} forest plot", None)
    if fit.predictors:
        with right:
            ask = choices_for(exhibit.selection).ask
            predictor = ask(
                st.selectbox, "Predicted shares for", "predicted", fit.predictors[0], options=fit.predictors
            )
            _show_figure(fit, f"{name} by {predictor}", predictor)
            st.caption("With the other predictors at their means, for a typical member of each group.")


def _show_figure(fit: Regression, name: str, predictor: str | None) -> None:
    st.image(result_file(fit, "png", predictor), width="stretch")
    with st.container(horizontal=True):
        offer_files(fit, name, "pdf svg png" + " csv" * bool(predictor), predictor)
