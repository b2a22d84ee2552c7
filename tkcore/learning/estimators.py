"""The two scikit-learn estimators."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.kernel import KernelSum
from tkcore.labels.outcomes import Classes, small_classes_note
from tkcore.learning.folds import numbered
from tkcore.learning.labelled import Labelled
from tkcore.learning.linearise.fragment_model import NOT_LINEARISABLE, lopt, mlin, published_fragments
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import train_and_mine
from tkcore.learning.settings import PerClass, Settings
from tkcore.learning.svm.kernel_svm import Trainer
from tkcore.learning.svm.plan import kernel_memory, strategy_for
from tkcore.trees.example import Examples


class _TreeClassifier(ClassifierMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def decision_function(self, X: Any) -> Floats:
        """A score for each tree and class or, with two classes, one that is positive for the second."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Any:
        """The class with the highest score, for each tree."""
        numbers = self._scores(X).argmax(axis=1)
        return self.classes_[numbers]

    def _scores(self, X: Any) -> Floats:
        raise NotImplementedError

    def _prepare(self, X: Any, y: Any, groups: Any = None) -> tuple[Labelled, Settings]:
        parameters = self.get_params(deep=False)
        del parameters["n_jobs"]
        settings, examples = Settings.of(None, **parameters), Examples.of(X)
        settings.kernel.check_slots(max(len(examples.trees), 1))
        if y is None:
            raise InputError("the trees have no classes: y is None")
        y = column_or_1d(y, warn=True)
        for name, column in (("labels", y), ("groups", groups)):
            if column is not None and len(column) != len(examples):
                raise InputError(f"there are {len(examples):,} trees but {len(column):,} {name}")
        if pd.isna(y).any():
            raise InputError(f"tree {int(np.argmax(pd.isna(y))) + 1} has no label")
        if y.dtype.kind == "f":
            check_classification_targets(y)
        numbers, classes = pd.factorize(y, sort=True)
        outcome = Classes.of(classes.tolist())
        for warning in small_classes_note(y.tolist()):
            warnings.warn(warning, stacklevel=3)
        self.classes_ = classes
        together = np.arange(len(y)) if groups is None else numbered(groups)
        return Labelled(examples, numbers, outcome, together), settings


class TreeKernelSVC(_TreeClassifier):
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
        data, settings = self._prepare(X, y)
        self._kernel = settings.kernel
        runner = Runner(self.n_jobs)
        trainer = Trainer(Blocks(self._kernel, data.examples, runner), data, kernel_memory(), runner)
        C, j = (settings.for_classes(name, data.outcome) for name in ("C", "j"))
        svm = trainer.train(np.ones(len(data.y), bool), C, j, runner)[0]
        self.support_, self.dual_coef_, self.intercept_ = svm.support, svm.coefficients, svm.bias
        self.strategy_ = "matrix" if trainer.rows.is_whole else "rows"
        self._known = data.examples.take(svm.support)
        self._svm = svm._replace(support=np.arange(len(svm.support)))
        return self

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self, "support_")
        return self._svm.decide(self._kernel, self._known, Examples.of(X), Runner(self.n_jobs))


class FragmentClassifier(TransformerMixin, _TreeClassifier):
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

    def fit(self, X: Any, y: Any, groups: Any = None, client: Any = None) -> Self:
        """X and y are as for `TreeKernelSVC`.

        `groups` are documents, kept whole in the folds that choose `linear_C`. With a
        `distributed.Client`, Split's parts are trained, mined and decoded on its cluster.
        """
        data, settings = self._prepare(X, y, groups)
        if not settings.kernel.linearisable:
            raise InputError(NOT_LINEARISABLE)
        runner = Runner(self.n_jobs, client)
        self.strategy_ = "split" if settings.splits > 1 else strategy_for(len(data.y), 1, self.n_jobs)[0]
        [models] = train_and_mine(data, [np.arange(len(data.y))], settings, runner)
        found = MinedFeatures.of(settings.kernel, models)
        is_mlin = settings.architecture == "mlin"
        self._model = mlin(found) if is_mlin else lopt(found, data, settings, runner)
        self.fragments_ = published_fragments(self._model.table(data.outcome.names))
        self.retained_norm_ = dict(zip(data.outcome.names, self._model.retained_norm.tolist(), strict=True))
        return self

    def transform(self, X: Any) -> sparse.csr_matrix:
        """The vectors that the classifier reads, with one column for each distinct fragment."""
        check_is_fitted(self, "fragments_")
        matrix = self._model.features.matrix(Examples.of(X), self._model.scale, Runner(self.n_jobs))
        matrix.sort_indices()
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The fragment or flat feature in each column of `transform`."""
        check_is_fitted(self, "fragments_")
        return np.asarray(self._model.features.texts, object)

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self, "fragments_")
        return self._model.decide(Examples.of(X), Runner(self.n_jobs))
