"""Build the kernel from a user's choices, and check it against the trees that were read."""

from collections.abc import Sequence
from typing import Any

from tkcore.common.errors import InputError
from tkcore.kernels.kernel import VECTOR_KERNELS, KernelSum, TreeKernel
from tkcore.learning.settings import suggested_kernel
from tkcore.trees.treebank import Treebank


def tree_number(bank: Treebank, tree: str) -> int:
    """The position of one of each example's trees, given by its name or counted from 1."""
    if tree in bank.tree_names:
        return bank.tree_names.index(tree)
    if tree.isdecimal() and 1 <= int(tree) <= len(bank.tree_names):
        return int(tree) - 1
    raise InputError(f"there is no tree {tree!r}; these examples have: {', '.join(bank.tree_names)}")


def suggested_terms(bank: Treebank, **decay: Any) -> list[TreeKernel]:
    """The suggested kernel on each of an example's trees, so that none is read and then ignored."""
    return [TreeKernel(suggested_kernel(bank), tree=tree, **decay) for tree in range(len(bank.tree_names))]


def combine_kernels(
    bank: Treebank,
    terms: Sequence[TreeKernel],
    vector: str = "auto",
    vector_weight: float = 1.0,
    degree: int = 3,
) -> str | KernelSum:
    """The value for `Settings.kernel`. "auto" adds a linear kernel if the examples have flat features.

    One plain kernel comes back as its name, so give `Settings` its lam, mu and gaps as well.
    """
    has_features = any(bank.vectors or ())
    if vector == "auto":
        vector = "linear" if has_features else "none"
    if vector in VECTOR_KERNELS and not has_features:
        raise InputError(f"a {vector} kernel needs flat features, and these examples have none")
    if vector == "none" and len(terms) == 1:
        (term,) = terms
        if term == TreeKernel(term.name, term.lam, term.mu, term.gaps):
            return term.name
    return KernelSum(terms, None if vector == "none" else vector, vector_weight, degree)
