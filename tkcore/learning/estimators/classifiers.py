"""The two scikit-learn classifiers."""

import warnings
from typing import Any, Self

import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from tkcore.common.jit import Floats
from tkcore.kernels.kernel import KernelSum
from tkcore.labels.outcomes import Classes, Outcome, small_classes_note
from tkcore.learning.estimators.base import FragmentEstimator, KernelEstimator, TreeEstimator
from tkcore.learning.settings import PerClass


class _TreeClassifier(ClassifierMixin, TreeEstimator):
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


class TreeKernelSVC(_TreeClassifier, KernelEstimator):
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

    def __init__(
        self,
        kernel: str | KernelSum = "sst",
        lam: float = 0.4,
        mu: float = 0.4,
        C: PerClass = 10,
        n_jobs: int | None = -1,
        *,
        j: PerClass = 1,
        gaps: str = "skipped",
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.mu = mu
        self.C = C
        self.n_jobs = n_jobs
        self.j = j
        self.gaps = gaps

    def fit(self, X: Any, y: Any) -> Self:
        """X holds bracket strings, `Tree`s, `nltk.Tree`s or `Example`s, and y their classes."""
        svm = self._fit_svms(X, y)
        self.dual_coef_, self.intercept_ = svm.coefficients, svm.bias
        return self


class FragmentClassifier(_TreeClassifier, FragmentEstimator):
    """Trains kernel SVMs, mines the fragments that carry them, and classifies with those alone.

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

    def __init__(
        self,
        kernel: str | KernelSum = "sst",
        lam: float = 0.4,
        mu: float = 0.4,
        C: PerClass = 10,
        L: PerClass = 25,
        miner: str = "exact",
        min_frequency: int = 3,
        architecture: str = "lopt",
        splits: int = 1,
        n_jobs: int | None = -1,
        *,
        j: PerClass = 1,
        gaps: str = "skipped",
        top_k: int | None = None,
        max_depth: int = 3,
        max_width: int = 2,
        features: str = "weighted",
        linear_C: PerClass | None = None,
        linear_j: PerClass = 1,
        seed: int = 0,
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.mu = mu
        self.C = C
        self.L = L
        self.miner = miner
        self.min_frequency = min_frequency
        self.architecture = architecture
        self.splits = splits
        self.n_jobs = n_jobs
        self.j = j
        self.gaps = gaps
        self.top_k = top_k
        self.max_depth = max_depth
        self.max_width = max_width
        self.features = features
        self.linear_C = linear_C
        self.linear_j = linear_j
        self.seed = seed
