"""Tree kernels, their sums, and Gram blocks and rows. A new kernel is one file and one entry here."""

from tkcore.kernels.kind import KernelKind
from tkcore.kernels.pt import LOT, PT
from tkcore.kernels.sst import SST, SST_LEAVES
from tkcore.kernels.st import ST

KERNELS: dict[str, KernelKind] = {"sst": SST, "pt": PT, "st": ST, "sst-leaves": SST_LEAVES, "lot": LOT}
