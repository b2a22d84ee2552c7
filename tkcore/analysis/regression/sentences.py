"""What a regression's terms mean, in words."""

import math
from typing import TYPE_CHECKING

import numpy as np

from tkcore.analysis.regression.design import Predictor
from tkcore.analysis.regression.formula import SCALE, Term, term_title
from tkcore.labels.wording import p_text

if TYPE_CHECKING:
    from tkcore.analysis.regression.regression import Regression

_LEVEL = 0.05


def odds_text(log_odds: float) -> str:
    odds = math.exp(min(log_odds, 700))
    return f"{odds:.2f}" if 0.1 <= odds < 100 else f"{odds:,.0f}" if 100 <= odds < 1e6 else f"{odds:.2g}"


def meaning(fit: "Regression", term: Term) -> str:
    rows, first = fit.table[fit.columns_of(term)], fit.design.predictors[term[0]]
    name, dagger = term[0].column, " †" * fit.is_chosen(term)
    if len(term) == 1 and len(rows) == 1:
        change, weight = _change(first, rows["term"].iloc[0])
        estimate, low, high = weight * rows[["estimate", "low", "high"]].to_numpy()[0]
        verdict = "More" if low > 0 else "Less" if high < 0 else "No clear effect on"
        return (
            f"{verdict} {fit.subject}: {change} multiplies its odds by {odds_text(estimate)} "
            f"(95% interval {odds_text(low)} to {odds_text(high)}){_conditions(fit, term)}.{dagger}"
        )
    p = fit.tests["p"][fit.terms.index(term)]
    if math.isnan(p):
        return f"{term_title(term)} could not be tested, because the fit without it did not settle.{dagger}"
    if len(term) > 1:
        others = " and ".join(each.column for each in term[1:])
        start = "The" if p < _LEVEL else "There is no clear evidence that the"
        return f"{start} effect of {name} depends on {others} ({p_text(p)}).{dagger}"
    if p >= _LEVEL:
        return (
            f"No clear effect on {fit.subject}: the values of {name} may all be alike ({p_text(p)}).{dagger}"
        )
    levels = [first.levels[0], *(each.levels[0] for each in fit.design.columns if each.term == term)]
    order = np.argsort([0, *rows["estimate"]])
    return (
        f"The odds of {fit.subject} differ with {name} ({p_text(p)}). They are highest for "
        f"{levels[order[-1]]} and lowest for {levels[order[0]]}{_conditions(fit, term)}.{dagger}"
    )


def _change(predictor: Predictor, coefficient: str) -> tuple[str, float]:
    """A change of the predictor that a reader can picture, and how many times the coefficient it is worth."""
    variable = predictor.variable
    if predictor.levels:
        level = coefficient.removeprefix(variable.title)[1:-1]
        return f"{variable.column} being {level} and not {predictor.levels[0]}", 1.0
    if predictor.is_flag:
        return f"having {variable.column}", 1.0
    if variable.function.startswith("log"):
        doubled = np.diff(predictor.numbers(np.array([1, 2]) - variable.added))[0]
        return f"each doubling of {variable._replace(function='')}" + f" + {variable.added:g}" * bool(
            variable.added
        ), doubled
    if variable.function == "sqrt":
        return f"each 1 more of {variable}", 1.0
    step = 10.0 ** math.floor(math.log10(np.ptp(predictor.values) / 2))
    step = step if (predictor.values % 1).any() else max(step, 1.0)
    return f"each {step:,.15g} more of {variable.column}", np.diff(predictor.numbers(np.array([0, step])))[0]


def _conditions(fit: "Regression", term: Term) -> str:
    """Where a main effect holds, if it takes part in interactions."""
    partners = dict.fromkeys(
        each for other in fit.terms if term[0] in other for each in other if each != term[0]
    )
    zeros = [f"{each.column} is {_baseline(fit.design.predictors[each])}" for each in partners]
    return f", where {' and '.join(zeros)}" * bool(zeros)


def _baseline(predictor: Predictor) -> str:
    """The value at which its columns are zero."""
    variable = predictor.variable
    if predictor.levels:
        return predictor.levels[0]
    if variable.function == SCALE:
        return "at its mean" if variable.centre is None else f"{variable.centre:.15g}"
    return f"{variable.function.startswith('log') - variable.added:.15g}"
