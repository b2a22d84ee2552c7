"""A sentence's picture, with the box of each node that can be clicked."""

from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.drawing.trees.arcs import arcs_scene
from tkcore.drawing.trees.diagram import MOST_NODES, short_label, tree_diagram
from tkcore.drawing.trees.layout import tree_scene
from tkcore.drawing.trees.painter import MARGIN, paint
from tkcore.drawing.trees.scene import LABEL_HEIGHT, SMALL_SIZE, Label, Scene, combine
from tkcore.reading.search.searchable import Searchable

_TAG_WIDTH = 34.0


class Target(NamedTuple):
    """A node at `place`, as in `Index.place`. Its box is in shares of the picture, from the top left."""

    text: str
    place: int
    is_word: bool
    left: float
    top: float
    width: float
    height: float


class Picture(NamedTuple):
    """A sentence's picture, whose `width` is in points, and the nodes in it that can be clicked."""

    svg: str
    width: float
    targets: list[Target]


def clickable_picture(searchable: Searchable, row: int, *, dark: bool = False) -> Picture:
    """Every node of a constituency tree, or every word of a dependency tree and the tag below it."""
    index, (tree, context) = searchable.index(), searchable.annotated(row)
    if index.starts[row + 1] - index.starts[row] > MOST_NODES:
        raise InputError("this sentence is too long to be drawn whole. Choose another")
    if context.heads is None:
        scene = tree_scene(tree_diagram(tree))
        nodes = [(label, place, label.role == "word") for place, label in enumerate(scene.labels)]
    else:
        # A tag may be wider than the first or last word, so there is room at both ends.
        scene = combine([(arcs_scene(context), (_TAG_WIDTH / 2, 0))])
        words = [label for label in scene.labels if label.role == "word"]
        tags = [_tag_below(word, index.label(index.starts[row] + 1 + at)) for at, word in enumerate(words)]
        nodes = [(word, place, True) for place, word in enumerate(words)]
        nodes += [(tag, place, False) for place, tag in enumerate(tags) if tag.text]
        scene = scene._replace(
            width=scene.width + _TAG_WIDTH / 2,
            height=scene.height + LABEL_HEIGHT,
            labels=[*scene.labels, *tags],
        )
    targets = [target_of(scene, *node) for node in nodes]
    return Picture(paint(scene, "svg", dark=dark).decode(), scene.width + 2 * MARGIN, targets)


def _tag_below(word: Label, tag: str) -> Label:
    return Label(short_label(tag), word.x, word.y + LABEL_HEIGHT, _TAG_WIDTH, size=SMALL_SIZE - 1)


def target_of(scene: Scene, label: Label, place: int, is_word: bool) -> Target:
    across, down = scene.width + 2 * MARGIN, scene.height + 2 * MARGIN
    left, top = MARGIN + label.x - label.width / 2, MARGIN + label.y - LABEL_HEIGHT / 2
    return Target(
        label.text, place, is_word, left / across, top / down, label.width / across, LABEL_HEIGHT / down
    )
