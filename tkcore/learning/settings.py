"""Every choice that shapes a model, validated in one place."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.rules import POSITIVE, at_least, enforce, one_of, optional, per_class, whole
from tkcore.fragments.miners import MINERS
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.trees.treebank import Treebank

PerClass = float | Mapping[Any, float]
ARCHITECTURES = ("lopt", "mlin")
FEATURES = ("weighted", "counts")


@dataclass(frozen=True)
class Settings:
    """The parameters of `FragmentClassifier`, which documents them."""

    kernel: str | KernelSum = "sst"
    lam: float = 0.4
    mu: float = 0.4
    gaps: str = "skipped"
    C: PerClass = 10
    j: PerClass = 1
    L: PerClass = 25
    miner: str = "exact"
    min_frequency: int = 3
    top_k: int | None = None
    max_depth: int = 3
    max_width: int = 2
    architecture: str = "lopt"
    splits: int = 1
    features: str = "weighted"
    linear_C: PerClass | None = None
    linear_j: PerClass = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.kernel, TreeKernel):
            object.__setattr__(self, "kernel", KernelSum([self.kernel]))
        cost = per_class(POSITIVE)
        enforce(self, C=cost, j=cost, linear_C=optional(cost), linear_j=cost, L=per_class(at_least(1)))
        enforce(self, miner=one_of(MINERS), architecture=one_of(ARCHITECTURES), features=one_of(FEATURES))
        enforce(
            self, min_frequency=whole(1), top_k=optional(whole(1)), max_depth=whole(0), max_width=whole(1)
        )
        enforce(self, splits=whole(1), seed=whole(0))
        if self.top_k is not None and not MINERS[self.miner].uses_top_k:
            raise InputError(f"top_k works with the exact and number miners, not with {self.miner}")
        if not self.kernel_sum.linearisable and self.splits > 1:
            raise InputError("a polynomial kernel cannot be linearised, so it cannot be split: use splits=1")

    @property
    def kernel_sum(self) -> KernelSum:
        return KernelSum.of(self.kernel, self.lam, self.mu, self.gaps)

    @property
    def uses_L(self) -> bool:
        return MINERS[self.miner].uses_L and self.top_k is None

    @property
    def common_L(self) -> float | None:
        """The L that chose the fragments, or None if none did or the classes have their own."""
        return float(self.L) if self.uses_L and not isinstance(self.L, Mapping) else None

    @property
    def predictor(self) -> str:
        """The classifier that predicts, and whose results are shown first."""
        return self.architecture if self.kernel_sum.linearisable else "kernel"

    def at(self, L: float) -> "Settings":
        """For mining at another L. A miner that has no L gives way to the exact one."""
        return replace(self, L=L, miner=self.miner if self.uses_L else "exact", top_k=None)

    def for_classes(self, name: str, classes: Sequence[Any]) -> Floats:
        """A per-class parameter's value for each class. A class that is left out gets the default."""
        value = getattr(self, name)
        if not isinstance(value, Mapping):
            return np.full(len(classes), value, np.float64)
        given = {str(label): number for label, number in value.items()}
        if unknown := set(given) - set(map(str, classes)):
            raise InputError(f"{name} is given for {', '.join(sorted(unknown))}, which is not a class")
        default = getattr(Settings, name) or 1
        return np.array([given.get(str(label), default) for label in classes], np.float64)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Settings":
        values = {item.name: data[item.name] for item in fields(cls) if item.name in data}
        if isinstance(values.get("kernel"), Mapping):
            values["kernel"] = KernelSum.from_dict(values["kernel"])
        return cls(**values)


def suggested_kernel(bank: Treebank) -> str:
    return "pt" if bank.kind == "dependency" else "sst"
