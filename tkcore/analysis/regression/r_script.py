"""A script that fits the same model with lme4's glmer."""

import numpy as np

from tkcore.analysis.regression.design import Effect
from tkcore.analysis.regression.formula import quoted
from tkcore.analysis.regression.likelihood import PRIOR_SD
from tkcore.analysis.regression.regression import Regression

# It takes off the apostrophe that keeps a spreadsheet from running a cell.
_UNGUARDED = r"""sites[] <- lapply(sites, function(x) sub("^'([^A-Za-z]|[TF]$)", "\\1", x))"""
_CONTROL = 'control = glmerControl("bobyqa", tolPwrss = 1e-10)'


def r_script(fit: Regression, file: str = "sites.csv") -> str:
    """`file` holds the table for R."""
    design = fit.design
    columns = ", ".join(map(quoted, [fit.response, *design.data]))
    lines = [
        "library(lme4)",
        f'sites <- read.csv({quoted(file)}, encoding = "UTF-8", na.strings = "", colClasses = "character")',
        f"sites <- na.omit(sites[c({columns})])",
        _UNGUARDED,
    ]
    levels = {each.column: predictor.levels for each, predictor in design.predictors.items()}
    for name, own in levels.items():
        is_number = design.data[name].dtype.kind in "fi"
        values = f"as.numeric(sites${name})" if is_number else f"sites${name}"
        listed = ", ".join(own if is_number else map(quoted, own))
        lines.append(f"sites${name} <- " + (f"factor({values}, c({listed}))" if own else values))
    is_number = fit.sites[fit.response].dtype.kind in "fi"
    outcome = (
        f"as.numeric({fit.response}) == {fit.outcome}"
        if is_number
        else f"{fit.response} == {quoted(fit.outcome)}"
    )
    terms = [":".join(each.title for each in term) for term in design.formula.terms] or ["1"]
    lines.append(f"formula <- {outcome} ~ {' + '.join([*terms, *map(_random, design.effects)])}")
    if fit.likelihood.held.any():
        lines += _with_prior(fit)
    else:
        fitting = (
            f"glmer(formula, sites, binomial, {_CONTROL})"
            if design.effects
            else "glm(formula, binomial, sites)"
        )
        lines += [f"model <- {fitting}", "estimates <- coef(summary(model))", "print(summary(model))"]
    return "\n".join([*lines, ""])


def _random(effect: Effect) -> str:
    if not effect.column.term:
        return f"(1 | {effect.group})"
    [variable], [level] = effect.column
    slope = f"dummy({variable.column}, {quoted(level)})" if level else variable.title
    return f"(0 + {slope} | {effect.group})"


def _with_prior(fit: Regression) -> list[str]:
    """glmer takes no prior, so the script adds it to glmer's own deviance."""
    likelihood, spreads = fit.likelihood, fit.likelihood.spreads
    weights = np.round(fit.to_standard, 12) + 0.0
    if spreads:
        setting = [
            "parts <- glFormula(formula, sites, binomial)",
            f"deviance <- glmer(formula, sites, binomial, devFunOnly = TRUE, {_CONTROL})",
            "X <- parts$X",
            "units <- sapply(parts$reTrms$Ztlist, function(Z) sqrt(sum(Z^2) / ncol(Z)))",
        ]
    else:
        setting = [
            "start <- suppressWarnings(glm(formula, binomial, sites))",
            "X <- model.matrix(start)[, !is.na(coef(start)), drop = FALSE]",
            "deviance <- function(beta) -2 * sum(plogis((2 * start$y - 1) * X %*% beta, log.p = TRUE))",
            "units <- numeric()",
        ]
    held = ", ".join(str(at + 1) for at in np.flatnonzero(likelihood.held))
    return [
        "# Some parameters have a normal prior, on a scale where numbers are centred and have an SD of 0.5.",
        *setting,
        f"back <- solve(matrix(c({', '.join(f'{each:.12g}' for each in weights.T.flat)}), ncol(X)))",
        "fixed <- length(units) + seq_len(ncol(X))",
        f"prior <- function(p) sum((p[c({held})] / {PRIOR_SD})^2)",
        "loss <- function(p) deviance(c(abs(p[-fixed]) / units, back %*% p[fixed])) + prior(p)",
        "best <- minqa::bobyqa(c(units * 0 + 1, fixed * 0), loss, control = list(rhobeg = 0.2))",
        "covariance <- 2 * solve(optimHess(best$par, loss, control = list(ndeps = best$par * 0 + 0.01)))",
        "se <- sqrt(diag(back %*% covariance[fixed, fixed] %*% t(back)))",
        "estimates <- data.frame(estimate = back %*% best$par[fixed], se, row.names = colnames(X))",
        "print(estimates)",
    ]
