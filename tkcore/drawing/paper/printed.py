"""Tables as a journal prints them, with every cell a text."""

import math
from typing import NamedTuple

import pandas as pd

from tkcore.analysis.regression.formula import term_title
from tkcore.analysis.regression.regression import Regression
from tkcore.analysis.regression.sentences import odds_text
from tkcore.labels.wording import share_text

# Before a level's name, under that of its factor.
INDENT = "\u2003"


class Printed(NamedTuple):
    """A table with its caption, and the notes that go under it."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    notes: tuple[str, ...] = ()


def regression_tables(fit: Regression) -> list[Printed]:
    """The estimates with each level's counts, the tests of the terms, and the variances."""
    about = f"N = {fit.cases:,}; log-likelihood {number(fit.log_likelihood, 1)}; AIC {number(fit.aic, 1)}."
    against = "" if fit.others == ["0"] else f" against {', '.join(fit.others)}"
    tables = [
        Printed(
            f"{'Mixed logistic' if len(fit.variances) else 'Logistic'} regression of {fit.subject}{against}",
            ["Predictor", "N", f"{fit.subject} (%)", "Log-odds", "SE", "95% CI", "Odds ratio", "p"],
            _estimates(fit),
            (f"Formula: {fit.formula}", about, *fit.notes),
        ),
        Printed(
            "Likelihood-ratio tests of the terms",
            ["Term", "Chi-square", "df", "p"],
            [
                [row.term + " †" * row.chosen_from_data, number(row.chi_square), str(row.df), _p(row.p)]
                for row in fit.tests.itertuples()
            ],
        ),
        Printed(
            "Random effects",
            ["Group", "Effect", "Members", "Variance", "SD"],
            [
                [row.group, row.term, f"{row.members:,}", number(row.variance), number(row.sd)]
                for row in fit.variances.itertuples()
            ],
        ),
    ]
    return [each for each in tables if each.rows]


def _estimates(fit: Regression) -> list[list[str]]:
    cells = {
        column: [
            number(row.estimate),
            number(row.se),
            f"{number(row.low)} to {number(row.high)}",
            odds_text(row.estimate) if column.term else "",
            _p(row.p),
        ]
        for column, row in zip(fit.design.columns, fit.table.itertuples(), strict=True)
    }
    outcome, (intercept, *columns) = fit.design.outcome, cells
    rows = [[intercept.name, *_counts(len(outcome), int(outcome.sum())), *cells[intercept]]]
    for term in fit.terms:
        own, dagger = [each for each in columns if each.term == term], " †" * fit.is_chosen(term)
        levels = fit.levels[fit.levels["term"] == term_title(term)]
        if levels.empty:
            rows += ([each.name + dagger, "", "", *cells[each]] for each in own)
            continue
        rows.append([term_title(term) + dagger, *[""] * 7])
        of_level = {each.levels[0] or "1": cells[each] for each in own}
        for at, row in enumerate(levels.itertuples()):
            missing = ["no estimate" if at else "baseline", *[""] * 4]
            rows.append(
                [INDENT + row.level, *_counts(row.cases, row.with_outcome), *of_level.get(row.level, missing)]
            )
    return rows


def printed_table(table: pd.DataFrame) -> Printed:
    """Counts by two keys are laid out with the second across. Any other table is printed as it is."""
    keys = list(table.columns[: list(table).index("matches")]) if {"matches", "share"} <= set(table) else []
    if len(keys) not in (1, 2):
        rows = [
            [number(c) if isinstance(c, float) else str(c) for c in row]
            for row in table.itertuples(index=False)
        ]
        return Printed("", list(map(str, table)), rows)
    has_rates = "per_1000_words" in table

    def cell(rows: pd.DataFrame, whole: int) -> str:
        if rows.empty:
            return "–"
        count = rows["matches"].sum()
        rate = f"; {rows['per_1000_words'].iloc[0]:.2f}" if has_rates else ""
        return f"{count:,} ({share_text(count / whole) if whole else '–'}{rate})"

    across = list(dict.fromkeys(table[keys[1]])) if keys[1:] else []
    rows = []
    for value, own in table.groupby(keys[0], sort=False):
        whole = own["matches"].sum()
        cells = [*(cell(own[own[keys[-1]] == each], whole) for each in across), f"{whole:,}"]
        rows.append([str(value), *(cells if across else [cell(own, table["matches"].sum())])])
    sums = [f"{table['matches'][table[keys[-1]] == each].sum():,}" for each in across]
    rows.append(["All", *sums, f"{table['matches'].sum():,}"])
    rate = "; the rate per 1,000 words" * has_rates
    note = f"In brackets: the share of {'the row' if across else 'all'}{rate}."
    return Printed(f"Counts by {' and '.join(keys)}", [keys[0], *across, "All"], rows, (note,))


def printed_precision(table: pd.DataFrame) -> Printed:
    rows = [
        [name, f"{checked:,}", f"{right:,}", f"{share:.1%}", f"{low:.1%} to {high:.1%}"]
        for name, checked, right, share, low, high in table.itertuples(index=False)
    ]
    return Printed("Precision", ["Class", "Checked", "Right", "Precision", "95% interval"], rows)


def number(value: float, decimals: int = 2) -> str:
    """With a true minus sign. A small number keeps two digits."""
    if math.isnan(value):
        return "–"
    if 1e-6 < abs(value) < 0.01:
        decimals = 1 - math.floor(math.log10(abs(value)))
    return f"{value:z,.{decimals}f}".replace("-", "−")


def _counts(cases: int, with_outcome: int) -> list[str]:
    return [f"{cases:,}", f"{with_outcome:,} ({100 * with_outcome / cases:.1f})"]


def _p(p: float) -> str:
    return "–" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
