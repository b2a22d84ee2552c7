"""Find the pieces of syntax that set groups of parse trees apart."""

from importlib import import_module
from typing import Any

__version__ = "1.1.0"

# Imported on first use, so that `tkcore --help` does not wait for Numba and scikit-learn.
_HOMES = {
    "Cancelled": "common.progress",
    "Chain": "studies.chain",
    "Corpus": "studies.corpus",
    "Example": "trees.example",
    "FragmentClassifier": "learning.estimators.classifiers",
    "FragmentRegressor": "learning.estimators.regressors",
    "InputError": "common.errors",
    "KernelSum": "kernels.kernel",
    "Progress": "common.progress",
    "SAMPLE": "common.locations",
    "Study": "studies.study",
    "Tree": "trees.tree",
    "TreeKernel": "kernels.kernel",
    "TreeKernelSVC": "learning.estimators.classifiers",
    "TreeKernelSVR": "learning.estimators.regressors",
    "Treebank": "reading.treebank",
    "compare_studies": "studies.comparison",
    "compare_trees": "fragments.shared",
    "gram": "kernels.gram",
    "load_study": "studies.storage.study_file",
    "load_svmlight_model": "learning.imported",
    "read": "reading.read",
    "save_study": "studies.storage.study_file",
    "search": "studies.corpus",
    "train": "studies.study",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tkcore' has no attribute {name!r}")
    return getattr(import_module(f"tkcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
