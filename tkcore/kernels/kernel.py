"""A choice of kernel with its parameters, and weighted sums of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tkcore.common.errors import InputError
from tkcore.common.rules import BOOLEAN, DECAY, POSITIVE, enforce, one_of, optional, whole
from tkcore.kernels import KERNELS
from tkcore.kernels.kind import Decay, KernelKind

GAPS = ("skipped", "span")
VECTOR_KERNELS = ("linear", "polynomial")
# In a model's columns, the flat features come before the fragments of the first term.
VECTOR_TERM = -1


@dataclass(frozen=True)
class TreeKernel:
    """One term of a `KernelSum`: `weight` times the kernel on each example's tree number `tree`.

    The other parameters are those of `gram`.
    """

    name: str = "sst"
    lam: float = 0.4
    mu: float = 0.4
    gaps: str = "skipped"
    normalize: bool = True
    tree: int = 0
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not one_of(KERNELS).accepts(self.name):
            raise InputError(f"kernel must be one of {', '.join(KERNELS)}, not {self.name!r}")
        enforce(self, lam=DECAY, mu=DECAY, gaps=one_of(GAPS), normalize=BOOLEAN)
        enforce(self, tree=whole(0), weight=POSITIVE)

    @property
    def slot(self) -> int:
        """`tree` by its name inside the library, where "tree" always means a `Tree`."""
        return self.tree

    @property
    def kind(self) -> KernelKind:
        return KERNELS[self.name]

    @property
    def decay(self) -> Decay:
        return self.kind.decay(float(self.lam), float(self.mu), self.gaps)


@dataclass(frozen=True)
class KernelSum:
    """A sum of tree kernels and, optionally, `vector_weight` times a kernel on each example's vector.

    Vectors are scaled to unit length. `vector="linear"` is their dot product, and `"polynomial"` is
    ((1 + dot product) / 2) to the power `degree`.
    """

    terms: Sequence[TreeKernel]
    vector: str | None = None
    vector_weight: float = 1.0
    degree: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(self, "terms", tuple(self.terms))
        enforce(self, vector=optional(one_of(VECTOR_KERNELS)), vector_weight=POSITIVE, degree=whole(1))
        if not all(isinstance(term, TreeKernel) for term in self.terms):
            raise InputError("each term of a KernelSum must be a TreeKernel")
        if not self.terms and self.vector is None:
            raise InputError("a KernelSum needs a tree kernel or a vector kernel")

    def check_slots(self, count: int) -> None:
        """Refuse a term on a tree beyond the `count` that the examples have."""
        if (last := max((term.slot for term in self.terms), default=0)) >= count:
            raise InputError(f"the kernel is for tree={last}, counting from 0, but an example has {count}")

    @property
    def term_numbers(self) -> range:
        """Those that a model's features can have."""
        return range(VECTOR_TERM if self.vector else 0, len(self.terms))

    @property
    def linearisable(self) -> bool:
        """Whether every feature of the sum is a fragment or a flat feature, and so can be mined."""
        return self.vector != "polynomial"
