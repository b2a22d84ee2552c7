"""What the classifiers and the regressors share: checking X and y, fitting, and transforming."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.labels.outcomes import Outcome
from tkcore.learning.labelled import Labelled
from tkcore.learning.linearise.fragment_model import NOT_LINEARISABLE, lopt, mlin
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import train_and_mine
from tkcore.learning.settings import PerClass, Settings
from tkcore.learning.svm.kernel_svm import KernelModel, Trainer
from tkcore.learning.svm.plan import kernel_memory, strategy_for
from tkcore.reading.tables import numbered
from tkcore.trees.example import Examples


@dataclass(eq=False, repr=False)
class TreeEstimator(BaseEstimator):
    """The base of all four estimators. The fields of each one's bases are its parameters, in turn."""

    kernel: str | KernelSum = "sst"
    lam: float = TreeKernel.lam
    mu: float = TreeKernel.mu
    gaps: str = field(default=TreeKernel.gaps, kw_only=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def _scores(self, X: Any) -> Floats:
        """Trees by the outcome's functions."""
        raise NotImplementedError

    def _encode(self, y: NDArray[Any]) -> tuple[NDArray[Any], Outcome]:
        raise NotImplementedError

    def _settings(self, parameters: dict[str, Any]) -> Settings:
        return Settings.of(None, **parameters)

    def _prepare(self, X: Any, y: Any, groups: Any = None) -> tuple[Labelled, Settings]:
        examples = Examples.of(X)
        if y is None:
            raise InputError("the trees have no classes or numbers: y is None")
        y = column_or_1d(y, warn=True)
        for name, column in (("labels", y), ("groups", groups)):
            if column is not None and len(column) != len(examples):
                raise InputError(f"there are {len(examples):,} trees but {len(column):,} {name}")
        if pd.isna(y).any():
            raise InputError(f"tree {int(np.argmax(pd.isna(y))) + 1} has no label")
        encoded, outcome = self._encode(y)
        parameters = self.get_params(deep=False)
        del parameters["n_jobs"]
        settings = self._settings(parameters)
        settings.kernel.check_slots(max(len(examples.trees), 1))
        settings.check_for(outcome)
        together = np.arange(len(y)) if groups is None else numbered(groups)
        return Labelled(examples, encoded, outcome, together), settings


@dataclass(eq=False, repr=False)
class KernelEstimator(TreeEstimator):
    n_jobs: int | None = -1

    def _fit_svms(self, X: Any, y: Any) -> KernelModel:
        data, settings = self._prepare(X, y)
        self._kernel = settings.kernel
        runner = Runner(self.n_jobs)
        blocks = Blocks(self._kernel, data.examples, runner)
        trainer = Trainer(blocks, data, settings.epsilon, kernel_memory(), runner)
        C, j = (settings.for_classes(name, data.outcome) for name in ("C", "j"))
        svm = trainer.train(np.ones(len(data.y), bool), C, j, runner)[0]
        self.support_ = svm.support
        self.strategy_ = "matrix" if trainer.rows.is_whole else "rows"
        self._known = data.examples.take(svm.support)
        self._svm = svm._replace(support=np.arange(len(svm.support)))
        return svm

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self, "support_")
        return self._svm.decide(self._kernel, self._known, Examples.of(X), Runner(self.n_jobs))


@dataclass(eq=False, repr=False)
class FragmentEstimator(TransformerMixin, TreeEstimator):
    L: PerClass = 25
    miner: str = Settings.miner
    min_frequency: int = Settings.min_frequency
    architecture: str = Settings.architecture
    splits: int = Settings.splits
    n_jobs: int | None = -1
    _: KW_ONLY
    top_k: int | None = Settings.top_k
    max_depth: int = Settings.max_depth
    max_width: int = Settings.max_width
    features: str = Settings.features
    linear_C: PerClass | None = None
    seed: int = Settings.seed

    def fit(self, X: Any, y: Any, groups: Any = None, client: Any = None) -> Self:
        """X holds bracket strings, `Tree`s, `nltk.Tree`s or `Example`s, and y their classes or numbers.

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
        self.fragments_ = self._model.table(data.outcome.names)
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
