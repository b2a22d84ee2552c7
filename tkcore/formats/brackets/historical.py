"""Take the bookkeeping nodes of the Penn historical corpora out of a tree, as metadata."""

import re

from tkcore.trees.brackets import Nodes
from tkcore.trees.tree import Tree
from tkcore.views.labels import is_coding

_PLAIN_CODE = re.compile(r" \(CODE ([^()\\]++)\)")
_EMPTIED = re.compile(r"\([^ ()]++\)")
_FINAL_ID = re.compile(r"\) \(ID ([^()]++)\)\)")
_SPEAKER_TURN = re.compile(r"(?:\([^ ()]++ )?\(CODE \(SYM (Speaker[^ ()]++)\)(?: \(\. \.\))?\)++")
_UNDER_THE_ROOT = ("ID", "METADATA", "VERSION")
_UNLABELLED = re.compile(r"\s*+\(\s*+\(")
_SURE_SIGN = re.compile(r"\((?:ID [^(),]++,[^()]*[0-9]|CODE (?:[<{]|\(SYM Speaker)|CODING[- ])")
_WHOLLY_METADATA = re.compile(r"\((?:METADATA .*|VERSION .*|(?:CODE|ID) [^()]++\))")
_IN_A_WRAPPER = re.compile(r"\((?:ROOT|TOP)(?: .*)? \((?:METADATA |CODE |ID [^()]*[0-9][^()]*\)\)$)")


def is_unlabelled(text: str) -> bool:
    """Whether a tree's root is written without a label. Once it is read, it is called ROOT."""
    return bool(_UNLABELLED.match(text))


def _has_bookkeeping(tree: Tree) -> bool:
    """For a tree whose root has a label. There ID or CODE may be a category, as in a program's syntax."""
    line = str(tree)
    if "(ID " not in line and "(COD" not in line and "(METADATA " not in line and "(VERSION " not in line:
        return False
    return bool(_SURE_SIGN.search(line) or _WHOLLY_METADATA.fullmatch(line) or _IN_A_WRAPPER.match(line))


def without_bookkeeping(tree: Tree, *, unlabelled: bool) -> tuple[Tree | None, dict[str, str]]:
    return split_metadata(tree) if unlabelled or _has_bookkeeping(tree) else (tree, {})


def split_metadata(tree: Tree) -> tuple[Tree | None, dict[str, str]]:
    """The tree without its ID, METADATA and CODE nodes, or None if nothing else is left.

    The usual cases, plain CODE nodes and a final ID, need no parsing. `split_nodes` does them all.
    """
    line, metadata = str(tree), {}
    if "(METADATA " in line or "(VERSION " in line:
        return split_nodes(tree.nodes())
    if "(COD" in line:
        if turn := _SPEAKER_TURN.fullmatch(line):  # Switchboard writes these as if they were sentences.
            return None, {"CODE": turn[1]}
        metadata["CODE"] = " ".join(_PLAIN_CODE.findall(line))
        line = _PLAIN_CODE.sub("", line)
        if "(COD" in line or "\\" in line or _EMPTIED.search(line):
            return split_nodes(tree.nodes())
    start = line.find("(ID ")
    if start >= 0:
        final = _FINAL_ID.fullmatch(line, max(0, start - 2))
        if final is None or "(CODE" in str(tree).partition("(ID ")[2]:
            return split_nodes(tree.nodes())
        line, metadata["ID"] = line[: start - 1] + ")", final[1].rstrip(" ")
    return (Tree.trusted(line) if metadata else tree), metadata


def split_nodes(nodes: Nodes) -> tuple[Tree | None, dict[str, str]]:
    labels, parents = nodes
    leaves = nodes.leaves()
    keys = _metadata_keys(nodes, set(leaves))
    # Codes stay with their clauses. Those of the main clause describe the sentence too.
    codings = (leaf for leaf in leaves[::-1] if leaf and is_coding(labels[parents[leaf]]))
    main = (leaf for leaf in codings if parents[leaf] and parents[parents[parents[leaf]]] <= 0)
    metadata = {labels[parents[leaf]]: labels[leaf] for leaf in main}
    kept = [False] * len(labels)
    for leaf in leaves:
        if (key := keys[leaf]) is not None:
            metadata[key] = f"{metadata[key]} {labels[leaf]}" if key in metadata else labels[leaf]
            continue
        node = leaf
        while node >= 0 and not kept[node]:
            kept[node], node = True, parents[node]
    if not kept[0]:
        return None, metadata
    # A CODE node around real phrases, such as a heading's, gives way to them.
    new_labels, new_parents, places = [labels[0]], [-1], [0] * len(labels)
    for node in range(1, len(labels)):
        places[node] = places[parents[node]]
        if kept[node] and not (labels[node] == "CODE" and parents[node + 1 : node + 2] == [node]):
            new_labels.append(labels[node])
            new_parents.append(places[node])
            places[node] = len(new_labels) - 1
    return Tree.from_nodes(new_labels, new_parents), metadata


def _metadata_keys(nodes: Nodes, leaves: set[int]) -> list[str | None]:
    """For each node, the key that it is filed under, or None if it is part of the sentence."""
    labels, parents = nodes
    keys: list[str | None] = [None] * len(labels)
    for node, (label, parent) in enumerate(zip(labels, parents, strict=True)):
        above = keys[parent] if parent >= 0 else None
        if node in leaves:
            holder = labels[parent] if parent >= 0 else ""
            keys[node] = above or (holder if holder == "CODE" else None)
        elif above:
            keys[node] = label if above == "METADATA" else f"{above}.{label}"[:200]
        elif label == "METADATA" or (label in _UNDER_THE_ROOT and parent <= 0):
            keys[node] = label
    return keys
