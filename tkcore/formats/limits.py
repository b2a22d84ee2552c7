"""How large a file or a tree may be. Each limit lies far above any real corpus."""

from collections import Counter

from tkcore.common.errors import InputError
from tkcore.common.units import MEGABYTE
from tkcore.trees.brackets import Nodes

MAX_FILE_BYTES = 1024 * MEGABYTE
MAX_UNPACKED_BYTES = 2048 * MEGABYTE
# Treebanks shrink 5 to 30 times. Far beyond that, a file is refused before it fills the memory.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 64 * MEGABYTE
MAX_ARCHIVE_FILES = 200_000
MAX_ARCHIVE_NESTING = 4

MAX_NODES = 100_000
MAX_DEPTH = 10_000
MAX_CHILDREN = 10_000
MAX_WORDS = 10_000
MAX_TREE_CHARACTERS = 20_000_000


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"the tree has {count:,} {what}, above the limit of {limit:,}")


def check_tree(nodes: Nodes) -> None:
    parents = nodes.parents
    if len(parents) <= min(MAX_DEPTH, MAX_CHILDREN):
        return
    check_count(len(parents), MAX_NODES, "nodes")
    check_count(max(Counter(parents).values()), MAX_CHILDREN, "children under one node")
    check_count(max(nodes.depths()), MAX_DEPTH, "levels")
