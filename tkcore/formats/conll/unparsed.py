"""Sentences that a tool wrote in columns without parsing them into dependencies.

Stanza then makes each word depend on the one before, and gives its constituency tree in a comment.
"""

from collections.abc import Iterator, Sequence

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import mended, read_tree, starts_like_tree
from tkcore.formats.reader import InputFile, quoted
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.tree import Tree

_TREE_COMMENTS = ("constituency", "tree", "parse")
# Fewer words than this form a chain by chance.
_TELLING_CHAIN = 3


def comment_trees(file: InputFile, comments: dict[str, str], line: int) -> dict[str, Tree]:
    trees = {}
    for key in _TREE_COMMENTS:
        if key in comments and starts_like_tree(comments[key]):
            try:
                trees[key] = read_tree(mended(comments[key]))
            except InputError as error:
                file.warn(f"{quoted(key)} is left out where it is broken: {error.reason}.", line)
    return trees


def without_dummy_heads(file: InputFile, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Heads are dummies if they have no relations, and every such parse of the file is a mere chain."""
    unlabelled = [parse for each in sentences if (parse := each.dependencies) and not any(parse.relations)]
    telling = any(len(parse.heads) >= _TELLING_CHAIN for parse in unlabelled)
    telling = telling or any(sentence.trees for sentence in sentences)
    are_dummies = telling and all(map(_is_mechanical, unlabelled))
    for sentence in sentences:
        if are_dummies and sentence.dependencies and not any(sentence.dependencies.relations):
            sentence.dependencies = None
        if sentence.dependencies or sentence.trees:
            yield sentence
        else:
            file.skip(sentence.line, InputError("the heads only fill the column: the sentence is not parsed"))


def _is_mechanical(parse: Dependencies) -> bool:
    return parse.heads == tuple(range(len(parse.heads))) or not any(parse.heads)
