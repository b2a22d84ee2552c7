"""A model's settings and how it was evaluated, as plain JSON, and back."""

from collections.abc import Mapping
from typing import Any

from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings


def dump_settings(settings: Settings) -> dict[str, Any]:
    return {
        "kernel": _dump_kernel(settings.kernel),
        "C": settings.C,
        "j": settings.j,
        "L": settings.L,
        "miner": settings.miner,
        "min_frequency": settings.min_frequency,
        "top_k": settings.top_k,
        "max_depth": settings.max_depth,
        "max_width": settings.max_width,
        "architecture": settings.architecture,
        "splits": settings.splits,
        "features": settings.features,
        "linear_C": settings.linear_C,
        "linear_j": settings.linear_j,
        "seed": settings.seed,
        "epsilon": settings.epsilon,
    }


def load_settings(data: Mapping[str, Any]) -> Settings:
    return Settings(
        kernel=_load_kernel(data["kernel"]),
        C=data["C"],
        j=data["j"],
        L=data["L"],
        miner=data["miner"],
        min_frequency=data["min_frequency"],
        top_k=data["top_k"],
        max_depth=data["max_depth"],
        max_width=data["max_width"],
        architecture=data["architecture"],
        splits=data["splits"],
        features=data["features"],
        linear_C=data["linear_C"],
        linear_j=data["linear_j"],
        seed=data["seed"],
        epsilon=data["epsilon"],
    )


def _dump_kernel(kernel: KernelSum) -> dict[str, Any]:
    terms = [
        {
            "name": term.name,
            "lam": term.lam,
            "mu": term.mu,
            "gaps": term.gaps,
            "normalize": term.normalize,
            "tree": term.tree,
            "weight": term.weight,
        }
        for term in kernel.terms
    ]
    return {
        "terms": terms,
        "vector": kernel.vector,
        "vector_weight": kernel.vector_weight,
        "degree": kernel.degree,
    }


def _load_kernel(data: Mapping[str, Any]) -> KernelSum:
    terms = [
        TreeKernel(
            name=term["name"],
            lam=term["lam"],
            mu=term["mu"],
            gaps=term["gaps"],
            normalize=term["normalize"],
            tree=term["tree"],
            weight=term["weight"],
        )
        for term in data["terms"]
    ]
    return KernelSum(terms, data["vector"], data["vector_weight"], data["degree"])


def dump_evaluation(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "method": evaluation.method,
        "share": evaluation.share,
        "folds": evaluation.folds,
        "by_document": evaluation.by_document,
        "copies_together": evaluation.copies_together,
    }


def load_evaluation(data: Mapping[str, Any]) -> Evaluation:
    return Evaluation(
        data["method"], data["share"], data["folds"], data["by_document"], data["copies_together"]
    )
