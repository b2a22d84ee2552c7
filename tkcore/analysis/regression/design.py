"""From a formula and a table to a model's columns, less what these data cannot estimate."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.analysis.regression.formula import (
    FACTOR,
    FUNCTIONS,
    RELEVEL,
    SCALE,
    Formula,
    Random,
    Term,
    Variable,
    term_title,
)
from tkcore.common.errors import InputError
from tkcore.formats.reader import some_of
from tkcore.labels.numbers import written
from tkcore.patterns.counting.aspects import in_order

INTERCEPT = "(Intercept)"
# With fewer members, a group's variance cannot be estimated.
FEWEST_MEMBERS = 5
_MOST_LEVELS, _MOST_COLUMNS = 30, 60
_INFLATED = 10


class Predictor(NamedTuple):
    """A variable in these data. A factor has `levels`, the first of which is the baseline."""

    variable: Variable
    values: np.ndarray
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, variable: Variable, column: pd.Series) -> "Predictor":
        if pd.api.types.is_numeric_dtype(column) and variable.function not in (FACTOR, RELEVEL):
            predictor = cls(variable, column.to_numpy(float))
            with np.errstate(all="ignore"):
                if np.ptp(predictor.values) and not np.isfinite(predictor.numbers(predictor.values)).all():
                    advice = f"Write {variable._replace(added=1 - min(column.min(), 0))}"
                    raise InputError(
                        f"{variable} has no value where {variable.column} is {column.min():g}. {advice}"
                    )
            return predictor
        texts = as_texts(column)
        if variable.function not in ("", FACTOR, RELEVEL):
            raise InputError(
                f"{variable} needs numbers, but {variable.column} has values such as {texts[0]!r}"
            )
        levels = sorted(set(texts), key=lambda level: (level != variable.baseline, in_order(level)))
        if variable.baseline not in (None, levels[0]):
            raise InputError(f"{variable.column} is never {variable.baseline!r}, only {some_of(levels)}")
        if len(levels) > _MOST_LEVELS:
            raise InputError(
                f"{variable.column} has {len(levels):,} values, too many for an estimate each. "
                f"Make it a random effect: (1 | {variable.column})"
            )
        return cls(variable, texts, tuple(levels))

    @property
    def is_flag(self) -> bool:
        return not self.levels and not self.variable.function and set(self.values) == {0, 1}

    def numbers(self, values: np.ndarray) -> np.ndarray:
        variable = self.variable
        if variable.function == SCALE:
            centre = self.values.mean() if variable.centre is None else variable.centre
            return (values - centre) / (variable.unit or self.values.std(ddof=1))
        return FUNCTIONS[variable.function](values + variable.added) if variable.function else values

    def columns(self, values: np.ndarray, standard: bool = False) -> dict[str, np.ndarray]:
        """By level, or by "" for a number. A `standard` number is centred and spreads as a flag does."""
        if self.levels:
            return {level: (values == level).astype(float) for level in self.levels[1:]}
        numbers, own = self.numbers(values), self.numbers(self.values)
        return {"": (numbers - own.mean()) / (2 * own.std()) if standard and not self.is_flag else numbers}


class Column(NamedTuple):
    """What one coefficient is of: a term, and a level or "" for each of its variables."""

    term: Term = ()
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        pairs = zip(self.term, self.levels, strict=True)
        return ":".join(each.title + f"[{level}]" * bool(level) for each, level in pairs) or INTERCEPT


class Effect(NamedTuple):
    """One variance: a number for each row's member of the `group`, and what its effect multiplies."""

    group: str
    column: Column
    members: np.ndarray
    values: np.ndarray

    @property
    def size(self) -> int:
        return int(self.members.max()) + 1


class Design:
    """The rows and columns of a model. `formula` is as it can be fitted, and `notes` say what was changed."""

    def __init__(self, formula: Formula, table: pd.DataFrame, outcome: pd.Series) -> None:
        self.notes: list[str] = []
        self.data = self._complete_rows(table, formula.columns, outcome)
        self.outcome = outcome[self.data.index].to_numpy(float)
        if len(set(self.outcome)) < 2:
            raise InputError("all the cases that have these columns go the same way, so there is no choice")
        formula = self._with_usable_groups(formula)
        self.predictors = {each: Predictor.of(each, self.data[each.column]) for each in formula.variables}
        self.formula = self._without_constants(formula)
        every = [Column(), *(each for term in self.formula.terms for each in self._columns_of(term))]
        if len(every) > _MOST_COLUMNS:
            raise InputError(f"this model has {len(every):,} coefficients, and the most is {_MOST_COLUMNS}")
        self.columns = self._distinct(every)
        self.standard = self.matrix(self.columns, standard=True)
        self._note_inflation()

    def matrix(
        self, columns: list[Column], given: Mapping[Variable, object] | None = None, standard: bool = False
    ) -> np.ndarray:
        """With a `given` value in every row for some variables."""
        rows, given, coded = len(self.data), given or {}, {}
        for variable, each in self.predictors.items():
            values = np.full(rows, given[variable], each.values.dtype) if variable in given else each.values
            coded[variable] = each.columns(values, standard)
        factors = ([coded[v][level] for v, level in zip(*each, strict=True)] for each in columns)
        return np.column_stack([np.prod([np.ones(rows), *own], axis=0) for own in factors])

    @cached_property
    def effects(self) -> list[Effect]:
        effects: list[Effect] = []
        for group, slope in self.formula.random:
            members = pd.factorize(self.data[group])[0]
            columns = [Column()] if slope is None else self._columns_of((slope,))
            effects += (Effect(group, each, members, self.matrix([each])[:, 0]) for each in columns)
        return effects

    @cached_property
    def separated(self) -> np.ndarray:
        """The columns with no finite estimate, because they foretell some rows' outcome (Konis 2007)."""
        from scipy.linalg import null_space
        from scipy.optimize import linprog

        rows = np.unique(self.standard * (2 * self.outcome - 1)[:, None], axis=0)
        while len(rows):
            best = linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1))
            if not best.success or not (is_foretold := rows @ best.x > 1e-6).any():
                break
            rows = rows[~is_foretold]
        is_free = np.abs(null_space(rows.T @ rows, rcond=1e-11)).sum(axis=1) > 1e-6
        return is_free & (np.arange(len(self.columns)) > 0)

    def _complete_rows(self, table: pd.DataFrame, names: list[str], outcome: pd.Series) -> pd.DataFrame:
        for name in names:
            if name not in table:
                nearest = get_close_matches(name, list(table), cutoff=0.5) or list(table)
                raise InputError(f"there is no column {name!r}. There are, for instance, {some_of(nearest)}")
        data = table[names][outcome.notna()]
        if gaps := [f"{name} ({count:,})" for name, count in data.isna().sum().items() if count]:
            kept = len(data.dropna())
            if not kept:
                raise InputError(f"no case has a value in every column. These have gaps: {some_of(gaps)}")
            self.notes.append(
                f"{len(data) - kept:,} of the {len(data):,} cases were left out for lack of a value of "
                f"{some_of(gaps)}."
            )
        return data.dropna()

    def _with_usable_groups(self, formula: Formula) -> Formula:
        for group in formula.groups:
            size = self.data[group].nunique()
            if FEWEST_MEMBERS <= size < len(self.data):
                goes_both_ways = pd.Series(self.outcome).groupby(self.data[group].to_numpy()).nunique() > 1
                if not goes_both_ways.any() and len(self.data) > 2 * size:
                    raise InputError(
                        f"the outcome never varies within one {group}, so it is not chosen case by case. "
                        "Make it a predictor, and model a construction against its rival"
                    )
                continue
            formula = formula._replace(random=tuple(each for each in formula.random if each.group != group))
            if size in (1, len(self.data)):
                why = "it is the same for every case" if size == 1 else "no two cases share a value"
                self.notes.append(f"{group} is no random effect, because {why}.")
                continue
            if group not in (each.column for each in formula.variables):
                # It comes first, so that what only tells its members apart is what gives way.
                formula = formula._replace(terms=((Variable(group, FACTOR),), *formula.terms))
            self.notes.append(
                f"{group} has only {size} values, too few for a random effect, so it is a fixed one. "
                "The results describe those, and may not hold for others."
            )
        return formula

    def _without_constants(self, formula: Formula) -> Formula:
        constant = [name for name, each in self.predictors.items() if len(set(each.values)) < 2]
        for variable in constant:
            del self.predictors[variable]
            self.notes.append(f"{variable.title} was left out, because it is the same for every case.")
        return formula._replace(
            terms=tuple(term for term in formula.terms if not set(term) & set(constant)),
            random=tuple(Random(*each) for each in formula.random if each.slope not in constant),
        )

    def _columns_of(self, term: Term) -> list[Column]:
        """As in R, the first variable's levels change fastest."""
        levels = [self.predictors[each].levels[1:] or ("",) for each in reversed(term)]
        return [Column(term, each[::-1]) for each in product(*levels)]

    def _distinct(self, columns: list[Column]) -> list[Column]:
        """Less each that the earlier ones determine."""
        matrix, kept = self.matrix(columns, standard=True), [0]
        products = matrix.T @ matrix
        for at, column in list(enumerate(columns))[1:]:
            weights = np.linalg.solve(products[np.ix_(kept, kept)], products[kept, at])
            if products[at, at] - weights @ products[kept, at] > 1e-9 * max(products[at, at], 1):
                kept.append(at)
                continue
            causes = (columns[each].term for each in np.array(kept)[np.abs(weights) > 1e-6])
            named = " and ".join(dict.fromkeys(map(term_title, filter(None, causes))))
            why = f"these data cannot tell it apart from {named}" if named else "no case has that combination"
            self.notes.append(f"{column.name} has no estimate, because {why}.")
        return [columns[at] for at in kept]

    def _note_inflation(self) -> None:
        """By Fox and Monette's generalised variance inflation, for each coefficient of a main effect."""
        terms = [each.term for each in self.columns]
        main = [at for at, term in enumerate(terms) if len(term) == 1]
        if len({terms[at] for at in main}) < 2:
            return
        correlations, inflated = np.corrcoef(self.standard[:, main].T), []
        for term in dict.fromkeys(terms[at] for at in main):
            own = np.array([terms[at] == term for at in main])
            logs = [
                np.linalg.slogdet(correlations[np.ix_(side, side)])[1] for side in (own, ~own, own | ~own)
            ]
            if (factor := np.exp((logs[0] + logs[1] - logs[2]) / own.sum())) > _INFLATED:
                inflated.append(f"{term_title(term)} ({factor:,.0f})")
        if inflated:
            self.notes.append(
                "Some predictors say nearly the same, so each may look weaker than they are together. "
                f"Keep one of them. Their variances are inflated so many times: {', '.join(inflated)}."
            )


def as_texts(column: pd.Series) -> np.ndarray:
    is_numeric = pd.api.types.is_numeric_dtype(column)
    return column.map(written if is_numeric else str, na_action="ignore").to_numpy(object)
