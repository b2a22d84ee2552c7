"""A fitted mixed logistic regression: its estimates, its tests and what it predicts."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
import scipy

from tkcore.analysis.regression.design import Design, Predictor, as_texts
from tkcore.analysis.regression.formula import Formula, Term, Variable, term_title
from tkcore.analysis.regression.likelihood import PRIOR_SD, Likelihood
from tkcore.analysis.regression.sentences import meaning
from tkcore.common.errors import InputError
from tkcore.formats.reader import some_of
from tkcore.patterns.counting.aspects import in_order

# From so many degrees of freedom on, the normal distribution serves, as it does in lme4.
_MANY = 50
_FEW_CASES_EACH = 10
_NO_SPREAD = 0.01
_STEPS_OF_A_CURVE, _MOST_LINES = 41, 6


class Regression:
    """A mixed logistic regression of one `outcome` against the `others`, with Laplace's approximation.

    `sites` is a table with the formula's columns, and `response` its column of variants or classes. A formula
    may name another. `chosen` are the columns that a test of these same data picked out.
    """

    def __init__(
        self,
        formula: Formula,
        sites: pd.DataFrame,
        response: str,
        chosen: Collection[str] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self.response, self.outcome, values = _outcome(formula.outcome, sites, response)
        self.others = sorted(set(values.dropna()) - {self.outcome}, key=in_order)
        if self.response in formula.columns:
            raise InputError(f"{self.response} is the outcome, so it cannot be a predictor too")
        self.design = Design(formula, sites, (values == self.outcome).where(values.notna()))
        self.likelihood = Likelihood.fitted(self.design)
        self.sites, self._chosen, self._given_notes = sites, set(chosen), list(notes)
        raw = self.design.matrix(self.design.columns)
        self.to_standard = np.linalg.lstsq(self.design.standard, raw, rcond=None)[0]

    def __repr__(self) -> str:
        return f"<Regression: {self.formula}>"

    @property
    def formula(self) -> str:
        """As it was fitted."""
        is_flag = self.others == ["0"]
        return str(self.design.formula._replace(outcome=self.response if is_flag else self.outcome))

    @property
    def subject(self) -> str:
        """The outcome in a sentence."""
        if self.response in ("variant", "class", "side"):
            return self.outcome
        return self.response if self.others == ["0"] else f"{self.response} = {self.outcome}"

    @property
    def cases(self) -> int:
        return len(self.design.outcome)

    @property
    def log_likelihood(self) -> float:
        parameters, deviance, _ = self.likelihood.maximum
        return (self.likelihood.penalty(parameters) - deviance) / 2

    @property
    def aic(self) -> float:
        return 2 * len(self.likelihood.held) - 2 * self.log_likelihood

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each coefficient: `term`, its `estimate` in log-odds, `se`, a 95% interval and `p`."""
        estimate, se = self._combined(np.linalg.inv(self.to_standard))
        margin = scipy.special.stdtrit(self._freedom, 0.975) * se
        columns = {"estimate": estimate, "se": se, "low": estimate - margin, "high": estimate + margin}
        p = 2 * scipy.special.stdtr(self._freedom, -np.abs(estimate / se))
        return pd.DataFrame({"term": [each.name for each in self.design.columns], **columns, "p": p})

    @cached_property
    def terms(self) -> list[Term]:
        """Those that have an estimate."""
        return list(dict.fromkeys(each.term for each in self.design.columns[1:]))

    @cached_property
    def tests(self) -> pd.DataFrame:
        """A likelihood-ratio test of each `term`, given those not containing it: `chi_square`, `df`, `p`."""
        maxima = {}

        def deviance(without: np.ndarray) -> float:
            if (key := without.tobytes()) not in maxima:
                maxima[key] = self.likelihood.maximum_without(without)
            return maxima[key].deviance if maxima[key].has_converged else np.nan

        rows = []
        for term in self.terms:
            own = self.columns_of(term)
            higher = np.array([set(term) < set(each.term) for each in self.design.columns])
            statistic, df = np.maximum(deviance(higher | own) - deviance(higher), 0), int(own.sum())
            freedom = self._freedom[own].min()
            p = (
                scipy.special.chdtrc(df, statistic)
                if np.isinf(freedom)
                else scipy.special.fdtrc(df, freedom, statistic / df)
            )
            rows.append((term_title(term), statistic, df, p, self.is_chosen(term)))
        return pd.DataFrame(rows, columns=["term", "chi_square", "df", "p", "chosen_from_data"])

    @cached_property
    def variances(self) -> pd.DataFrame:
        """For each random effect: its `group` and `term`, the number of `members`, `variance` and `sd`."""
        spreads = np.abs(self._spreads) / self.likelihood.units
        rows = [
            (each.group, each.column.name, each.size, sd**2, sd)
            for each, sd in zip(self.design.effects, spreads, strict=True)
        ]
        return pd.DataFrame(rows, columns=["group", "term", "members", "variance", "sd"])

    @cached_property
    def levels(self) -> pd.DataFrame:
        """For each `level` of each factor or flag: its `cases`, those `with_outcome`, and their `share`."""
        rows = []
        for each in self.design.predictors.values():
            values = as_texts(pd.Series(each.values))
            for level in each.levels or ("0", "1") * each.is_flag:
                own = self.design.outcome[values == level]
                rows.append((each.variable.title, level, len(own), int(own.sum()), own.mean()))
        return pd.DataFrame(rows, columns=["term", "level", "cases", "with_outcome", "share"])

    @cached_property
    def sentences(self) -> list[str]:
        """What each term means."""
        return [meaning(self, term) for term in self.terms]

    @property
    def summary(self) -> str:
        table = self.table.to_string(index=False, float_format="{:.3f}".format)
        return "\n".join([self.formula, "", table, "", *self.sentences, *self.notes])

    @property
    def predictors(self) -> list[str]:
        return [term_title(term) for term in self.terms if len(term) == 1]

    def predictor(self, name: str) -> Predictor:
        for variable, each in self.design.predictors.items():
            if name in (variable.title, variable.column):
                return each
        raise InputError(f"this model has no predictor {name!r}, only {some_of(self.predictors)}")

    def predicted(self, predictor: str) -> pd.DataFrame:
        """The `share` of the outcome at each `value` of a predictor, with its 95% band from `low` to `high`.

        The others are at their means, and the groups' effects at zero. There is a `line` for each level of
        a factor that the predictor interacts with.
        """
        own, design = self.predictor(predictor), self.design
        partners = [design.predictors[v] for term in self.terms if own.variable in term for v in term]
        split = next((each for each in partners if each is not own and len(_grid(each)) <= _MOST_LINES), None)
        lines: list[dict[Variable, object]] = [{split.variable: at} for at in _grid(split)] if split else [{}]
        places = list(product(lines, _grid(own)))
        rows = [
            design.matrix(design.columns, line | {own.variable: value}, standard=True).mean(axis=0)
            for line, value in places
        ]
        log_odds, se = self._combined(np.array(rows))
        margin = scipy.special.stdtrit(self._freedom.min(), 0.975) * se
        names = [
            "".join(
                f"{key.column}: {at:.15g}" if isinstance(at, float) else f"{key.column}: {at}"
                for key, at in line.items()
            )
            for line, _ in places
        ]
        ends = {
            "share": scipy.special.expit(log_odds),
            "low": scipy.special.expit(log_odds - margin),
            "high": scipy.special.expit(log_odds + margin),
        }
        return pd.DataFrame({"line": names, "value": [value for _, value in places], **ends})

    @cached_property
    def notes(self) -> list[str]:
        """What was changed or is doubtful, and belongs under the table."""
        notes, design = [*self._given_notes, *self.design.notes, *self._prior_notes()], self.design
        if chosen := [term_title(term) for term in self.terms if len(term) == 1 and self.is_chosen(term)]:
            notes.append(
                f"† Chosen because it stood out in these same data, so its effect is probably too large and "
                f"its p-value too small: {', '.join(chosen)}."
            )
        for effect, spread in zip(design.effects, np.abs(self._spreads), strict=True):
            if spread < _NO_SPREAD:
                what = f"in the effect of {effect.column.name}" if effect.column.term else "beyond the rest"
                notes.append(
                    f"The values of {effect.group} do not differ measurably {what}. That does no harm."
                )
        if np.isfinite(self._freedom[1:]).any():
            notes.append(
                "Some effects rest on differences between few groups, so their intervals and tests use the t "
                f"and F distributions, with as few as {self._freedom[1:].min():.0f} degrees of freedom."
            )
        rarer, estimated = min(design.outcome.sum(), (1 - design.outcome).sum()), len(design.columns) - 1
        if rarer < _FEW_CASES_EACH * estimated:
            notes.append(
                f"The rarer outcome has only {rarer:,.0f} cases for {estimated} effects, so the estimates "
                f"are unsteady. About {_FEW_CASES_EACH} for each are advised."
            )
        return notes

    def columns_of(self, term: Term) -> np.ndarray:
        return np.array([each.term == term for each in self.design.columns])

    def is_chosen(self, term: Term) -> bool:
        return any(each.column in self._chosen for each in term)

    def _prior_notes(self) -> list[str]:
        design, prior = self.design, f"a weak prior (normal, with a standard deviation of {PRIOR_SD})"
        held, notes = self.likelihood.held, []
        if design.separated.any():
            levels = self.levels[self.levels["share"].isin([0, 1])]
            causes = [f"where {row.term} is {row.level}" for row in levels.itertuples()]
            names = [each.name for each, free in zip(design.columns, design.separated, strict=True) if free]
            notes.append(
                f"There is no variation {some_of(causes) or 'in some cases'} (separation), so {prior} keeps "
                f"these estimates finite: {some_of(names)}. Their size is only a cautious guess."
            )
        if held.sum() > design.separated.sum():
            notes.append(
                f"The plain fit failed or gave extreme values, so every effect and spread has {prior}. This "
                "happens where predictors overlap, or where most groups keep to one outcome."
            )
        return notes

    @property
    def _spreads(self) -> np.ndarray:
        return self.likelihood.maximum.parameters[: self.likelihood.spreads]

    def _combined(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weighted sums of the standard coefficients, and their standard errors."""
        coefficients = self.likelihood.maximum.parameters[self.likelihood.spreads :]
        return weights @ coefficients, np.sqrt(np.sum(weights @ self.likelihood.covariance * weights, axis=1))

    @cached_property
    def _freedom(self) -> np.ndarray:
        """For each coefficient. What varies only between a group's members has just those as witnesses."""
        design, freedom = self.design, np.full(len(self.design.columns), np.inf)
        for effect in design.effects:
            is_between = (
                (pd.DataFrame(design.standard).groupby(effect.members).nunique() == 1).all().to_numpy()
            )
            if effect.column.term:
                is_between = np.array([effect.column.term[0] in each.term for each in design.columns])
            if (left := effect.size - is_between.sum()) < _MANY:
                freedom[is_between] = np.minimum(freedom[is_between], max(left, 1))
        return freedom


def _grid(predictor: Predictor) -> list[object]:
    if predictor.levels or predictor.is_flag:
        return list(predictor.levels or (0.0, 1.0))
    return np.linspace(predictor.values.min(), predictor.values.max(), _STEPS_OF_A_CURVE).tolist()


def _outcome(named: str, sites: pd.DataFrame, response: str) -> tuple[str, str, pd.Series]:
    """The column, the value whose odds are modelled, which as in R is the later of two, and all values."""

    def values_of(column: str) -> pd.Series:
        return pd.Series(as_texts(sites[column]), sites.index, dtype=object)

    known = sorted(set(values_of(response).dropna()), key=in_order) if response in sites else []
    if named in known:
        return response, named, values_of(response)
    if (column := named or response) not in sites:
        choices = f"one of {some_of(known)}, or " * bool(known)
        raise InputError(f"before the ~, name the outcome: {choices}a column with two values")
    values = sorted(set(values_of(column).dropna()), key=in_order)
    if len(values) == 2:
        return column, values[1], values_of(column)
    if column == response and len(values) > 2:
        raise InputError(f"name the {response} to set against the others, as in {values[0]} ~ ...")
    raise InputError(f"an outcome needs two values, but {column} has {len(values):,}")
