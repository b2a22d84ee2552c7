"""Every choice that shapes a model, validated in one place."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.rules import POSITIVE, at_least, enforce, one_of, optional, per_class, whole
from tkcore.fragments.miners import MINERS
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.kernels.parsing import Material, parse_kernel
from tkcore.labels.outcomes import Numbers, Outcome
from tkcore.reading.suggestions import suggested_kernel
from tkcore.reading.treebank import Treebank

# `int` is named so that a stored 10 does not come back as 10.0.
PerClass = int | float | Mapping[Any, int | float]
ARCHITECTURES = ("lopt", "mlin")
FEATURES = ("weighted", "counts")
# A number is noisier than a class, and fitting every tree would be fitting that noise.
REGRESSION_C = 1
# These weigh one class against the others, so a numeric outcome has no use for them.
CLASS_WEIGHTS = ("j", "linear_j")
_DECAY = ("lam", "mu", "gaps")
_KERNEL_OPTIONS = (*_DECAY, "vector", "vector_weight", "degree")
_DEFAULT_KERNEL = KernelSum([TreeKernel()])


@dataclass(frozen=True)
class Settings:
    """The parameters of `FragmentClassifier`, which documents them.

    `epsilon` is the error that a regression overlooks. Like its C, it is in standard deviations.
    """

    kernel: KernelSum = _DEFAULT_KERNEL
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
    epsilon: float = 0.1

    def __post_init__(self) -> None:
        cost = per_class(POSITIVE)
        enforce(self, C=cost, j=cost, linear_C=optional(cost), linear_j=cost, L=per_class(at_least(1)))
        enforce(self, miner=one_of(MINERS), architecture=one_of(ARCHITECTURES), features=one_of(FEATURES))
        enforce(self, min_frequency=whole(1), top_k=optional(whole(1)), splits=whole(1), seed=whole(0))
        enforce(self, max_depth=whole(0), max_width=whole(1), epsilon=at_least(0))
        if self.top_k is not None and not MINERS[self.miner].uses_top_k:
            raise InputError(f"top_k works with the exact and number miners, not with {self.miner}")
        if not self.kernel.linearisable and self.splits > 1:
            raise InputError("a polynomial kernel cannot be linearised, so it cannot be split: use splits=1")

    @classmethod
    def of(cls, bank: Treebank | None, **options: Any) -> "Settings":
        """From a user's options, by the names of `train`. The kernel is made to suit any bank given."""
        if unknown := set(options) - set(OPTIONS):
            raise InputError(f"there is no setting {min(unknown)!r}; the settings are {', '.join(OPTIONS)}")
        of_kernel = {name: options.pop(name) for name in _KERNEL_OPTIONS if name in options}
        if bank is not None and bank.numeric:
            options.setdefault("C", REGRESSION_C)
        material = None if bank is None else material_of(bank)
        return cls(parse_kernel(options.pop("kernel", None), material, **of_kernel), **options)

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
        return self.architecture if self.kernel.linearisable else "kernel"

    def at(self, L: PerClass) -> "Settings":
        """For mining at another L. A miner that has no L gives way to the exact one."""
        return replace(self, L=L, miner=self.miner if self.uses_L else "exact", top_k=None)

    def for_classes(self, name: str, outcome: Outcome) -> Floats:
        """A per-class parameter's value for each class. A class that is left out gets the default."""
        value, classes = getattr(self, name), outcome.names
        if not isinstance(value, Mapping):
            return np.full(len(classes), value, np.float64)
        given = {str(label): number for label, number in value.items()}
        if unknown := set(given) - set(map(str, classes)):
            raise InputError(f"{name} is given for {', '.join(sorted(unknown))}, which is not a class")
        default = getattr(Settings, name) or 1
        return np.array([given.get(str(label), default) for label in classes], np.float64)

    def check_for(self, outcome: Outcome) -> None:
        """A regression is one model, with no class to weigh or to treat apart."""
        if not isinstance(outcome, Numbers):
            return
        for name in ("C", "j", "linear_C", "linear_j"):
            values = self.for_classes(name, outcome) if getattr(self, name) else np.ones(1)
            if name in CLASS_WEIGHTS and (values != 1).any():
                raise InputError(f"{name} weighs one class against the others, so it does not suit a number")
            if np.ptp(values):
                raise InputError(f"a numeric outcome has one {name}, not one for each class")

    def listed(self, numeric: bool = False) -> dict[str, Any]:
        """By the names of `train`'s arguments, as plain JSON.

        One plain kernel is listed by its name. A decay on which the terms of a sum differ is None.
        """
        terms = self.kernel.terms
        decay = {name: {getattr(term, name) for term in terms} for name in _DECAY}
        shared = {name: values.pop() if len(values) == 1 else None for name, values in decay.items()}
        is_plain = len(terms) == 1 and self.kernel == parse_kernel(terms[0].name, **shared)
        kernel = terms[0].name if is_plain else asdict(self.kernel)
        idle = CLASS_WEIGHTS if numeric else ("epsilon",)
        own = {name: getattr(self, name) for name in _OWN_OPTIONS if name not in idle}
        return {"kernel": kernel, **shared} | own


_OWN_OPTIONS = [item.name for item in fields(Settings) if item.name != "kernel"]
OPTIONS = ("kernel", *_KERNEL_OPTIONS, *_OWN_OPTIONS)


def material_of(bank: Treebank) -> Material:
    return Material(bank.source_names, suggested_kernel(bank), any(bank.vectors or ()))
