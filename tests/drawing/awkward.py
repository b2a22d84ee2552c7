"""Text that some format would take for markup, and a tree made of it."""

from tkcore.drawing.trees.diagram import tree_diagram
from tkcore.trees.tree import Tree

MARKUP = [
    *("*T*-1", "$", "$x$", "a:b", "\\", "\\N", "a\\nb", "<unk>", "<b>x</b>", "&amp;", '"', "''", "``", "--"),
    *("=1+1", "%{x}", "#_^~", "[a,b=c]", "}", "|", "</script>", "Þórðr"),
]
SCRIPTS = ["中文", "السلام", "שלום", "हिन्दी", "λόγος", "слово", "ひらがな", "한국어"]


def flat_diagram(words):
    return tree_diagram(Tree.from_nodes(["S", *words], [-1] + [0] * len(words)))
