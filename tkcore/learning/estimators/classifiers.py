"""The two scikit-learn classifiers."""

import warnings
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from tkcore.common.jit import Floats
from tkcore.labels.outcomes import Classes, Outcome, small_classes_note
from tkcore.learning.estimators.base import FragmentEstimator, KernelEstimator, TreeEstimator
from tkcore.learning.settings import PerClass


@dataclass(eq=False, repr=False)
class _TreeClassifier(ClassifierMixin, TreeEstimator):
    C: PerClass = 10
    j: PerClass = field(default=1, kw_only=True)

    def decision_function(self, X: Any) -> Floats:
        """A score for each tree and class or, with two classes, one that is positive for the second."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Any:
        """The class with the highest score, for each tree."""
        numbers = self._scores(X).argmax(axis=1)
        return self.classes_[numbers]

    def _encode(self, y: NDArray[Any]) -> tuple[NDArray[Any], Outcome]:
        if y.dtype.kind == "f":
            check_classification_targets(y)
        numbers, classes = pd.factorize(y, sort=True)
        outcome = Classes.of(classes.tolist())
        for warning in small_classes_note(y.tolist()):
            warnings.warn(warning, stacklevel=4)
        self.classes_ = classes
        return numbers, outcome


@dataclass(eq=False, repr=False)
class TreeKernelSVC(KernelEstimator, _TreeClassifier):
    """One-vs-all support vector machines over a tree kernel.

    Parameters
    ----------
    kernel, lam, mu, gaps : as for `gram`. A kernel given by name is normalised.
    C : the cost of a training error. Like j, it is a number or a mapping from class to number.
    j : how many times more an error on the class's own trees costs.
    n_jobs : threads; -1 uses every core. The result does not depend on it.

    Attributes
    ----------
    classes_ : the classes, sorted.
    support_ : the positions in X of the support vectors.
    dual_coef_, intercept_ : α y (classes by support vectors), and each class's bias.
    strategy_ : "matrix" if the whole Gram matrix fitted in memory, and "rows" if not.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """X holds bracket strings, `Tree`s, `nltk.Tree`s or `Example`s, and y their classes."""
        svm = self._fit_svms(X, y)
        self.dual_coef_, self.intercept_ = svm.coefficients, svm.bias
        return self


@dataclass(eq=False, repr=False)
class FragmentClassifier(FragmentEstimator, _TreeClassifier):
    """A classifier that trains kernel SVMs, mines the fragments that carry them, and uses those alone.

    Parameters
    ----------
    kernel, lam, mu, gaps, C, j, n_jobs : as for `TreeKernelSVC`.
    L : keep fragments at least 1/L as heavy as the class's heaviest base fragment. At least 1.
    miner : "exact", or the thesis's "greedy", "full", "size" or "number".
    min_frequency : keep fragments rooted at this many nodes of the support vectors, or more.
    architecture : "lopt" learns new weights for the fragments; "mlin" keeps the kernel SVMs' own.
    splits : train and mine this many parts of the data separately, and merge their fragments.
    top_k : keep each class's k heaviest fragments, whatever L is ("exact" and "number").
    max_depth : the times that "size" expands a base fragment by one level.
    max_width : the nodes that "size" and "number" may expand on one level.
    features : what LOpt learns from: decay-"weighted" values of unit length, or raw "counts".
    linear_C, linear_j : LOpt's C and j. None chooses C by cross-validation on the training data.
    seed : fixes the parts of Split and those folds.

    C, j, L, linear_C and linear_j may each be a mapping from class to number.

    Attributes
    ----------
    classes_ : the classes, sorted.
    fragments_ : a DataFrame of every mined fragment, heaviest first within each class. See
        docs/library.md for its columns.
    retained_norm_ : for each class, the share of its kernel SVM's norm that its fragments hold.
    strategy_ : "matrix", "rows" or "split".
    """

    linear_j: PerClass = field(default=1, kw_only=True)
