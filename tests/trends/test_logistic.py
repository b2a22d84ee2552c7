"""The fit against statsmodels, its interval against the textbook's matrices, and both against the truth."""

import re

import numpy as np
import pytest
from scipy import linalg, stats

from benchmarks.trends import DESIGNS, Design, coverage, simulate
from tkcore.analysis.trends.logistic import Counts, Line, why_no_line


def line_of(design, seed=1):
    return Line.through(simulate(design, np.random.default_rng(seed)))


def glm_of(line, **fitting):
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    counts = line.counts
    design = np.column_stack([np.ones(len(counts.number)), counts.number])
    weights = counts.trials * line.weights
    return GLM(counts.hits / counts.trials, design, Binomial(), var_weights=weights).fit(**fitting)


@pytest.mark.parametrize("name", DESIGNS)
def test_the_fit_is_that_of_statsmodels(name):
    line = line_of(DESIGNS[name])
    fitted = glm_of(line)
    assert line.slope == pytest.approx(fitted.params[1], rel=1e-6)
    assert line.share(line.counts.number) == pytest.approx(fitted.fittedvalues, rel=1e-6)


def test_the_weights_leave_as_much_scatter_as_statsmodels_expects():
    fitted = glm_of(line_of(Design(40)))
    assert fitted.pearson_chi2 == pytest.approx(fitted.df_resid, rel=0.01)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_with_many_documents_the_interval_is_the_clustered_one_of_statsmodels():
    line = line_of(Design(600, within=True))
    fitted = glm_of(line, cov_type="cluster", cov_kwds={"groups": line.counts.document})
    assert np.ptp(line.interval) == pytest.approx(np.ptp(fitted.conf_int()[1]), rel=0.05)


def naive_margin(line, contrast):
    counts, share = line.counts, line.share(line.counts.number)
    root = np.sqrt(line.weights * counts.trials * share * (1 - share))
    design = root[:, None] * np.column_stack([np.ones(len(root)), counts.number])
    residuals = line.weights * (counts.hits - counts.trials * share) / root
    bread = np.linalg.inv(design.T @ design)
    rest = np.eye(len(root)) - design @ bread @ design.T
    variance, columns = 0, []
    for document in range(counts.documents):
        own = counts.document == document
        pull = np.linalg.inv(linalg.sqrtm(rest[np.ix_(own, own)])) @ design[own] @ bread @ contrast
        variance += (pull @ residuals[own]) ** 2
        columns.append(rest[:, own] @ pull)
    values = np.linalg.eigvalsh(np.array(columns) @ np.array(columns).T)
    freedom = values.sum() ** 2 / np.sum(values**2)
    return stats.t.ppf(0.975, freedom) * np.sqrt(max(variance, contrast @ bread @ contrast))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("within", [False, True])
def test_the_interval_and_band_are_those_of_the_full_matrices(seed, within):
    line = line_of(Design(9, within=within), seed)
    assert line.interval[1] - line.slope == pytest.approx(naive_margin(line, np.array([0, 1])))
    at = np.array([0.3])
    margin = stats.logistic.ppf(line.band(at)[1]) - stats.logistic.ppf(line.share(at))
    assert margin[0] == pytest.approx(naive_margin(line, np.array([1, 0.3])))


@pytest.mark.parametrize("name", ["12 of very unequal size", "15, the number varies within each"])
def test_the_interval_covers_the_truth(name):
    lines, slope, band = coverage(DESIGNS[name], 100)
    assert lines > 90
    assert min(slope, band) >= 0.9


def counts_of(numbers, hits):
    return Counts.of(np.array(numbers, float), np.arange(len(hits)), np.array(hits), np.full(len(hits), 1000))


@pytest.mark.parametrize(
    ("numbers", "hits", "why"),
    [
        (range(6), [0] * 6, "0% throughout"),
        (range(6), [1000] * 6, "100% throughout"),
        ([1] * 6, [5] * 6, "the same number"),
        (range(4), [5] * 4, "needs data from 5 documents, and these come from 4"),
        (range(6), [0, 0, 0, 1000, 1000, 1000], "no match below 3 .*perfect separation"),
        (range(6), [1000, 1000, 400, 0, 0, 0], "no match above 2 .*perfect separation"),
        (range(6), [0, 0, 50, 0, 0, 0], "above 0% in only 1 of the 6 documents"),
        ([1, 1, 1, 1, 1, 9], [5] * 6, "all the documents but one"),
    ],
)
def test_a_line_that_would_mean_nothing_is_refused(numbers, hits, why):
    assert re.search(why, why_no_line(counts_of(numbers, hits)))


def test_a_very_steep_line_is_still_found():
    line = Line.through(counts_of([0, 100, 499, 500, 501, 900, 1000], [0, 0, 10, 500, 990, 1000, 1000]))
    assert line.slope == pytest.approx(np.log(99), rel=1e-3)
