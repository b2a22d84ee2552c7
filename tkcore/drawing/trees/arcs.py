"""A dependency sentence or fragment as arcs over its words."""

from collections.abc import Collection, Mapping, Sequence

from tkcore.common.errors import InputError
from tkcore.drawing.trees.diagram import ANY_WORD, Diagram, Highlight, Role, short_label
from tkcore.drawing.trees.painter import paint, text_widths
from tkcore.drawing.trees.scene import LABEL_HEIGHT, SMALL_SIZE, Label, Line, Scene, straight
from tkcore.trees.brackets import readable
from tkcore.trees.context import Context

_LEVEL_HEIGHT = 21.0
_WORD_PADDING, _WORD_GAP = 9.0, 8.0
_CORNER = 7.0
_ARROW = 6.0
_ROOM_FOR_DOTS = 12.0
_TAG_DROP = 18.0
_FOOT = 5.0  # An arc leaves its head this far from the centre, where the head's own arrow lands.

Highlighted = Collection[int] | Mapping[int, Highlight]


def arcs_svg(context: Context, highlighted: Highlighted = ()) -> str:
    """`highlighted` holds word positions from 0, or maps each to its kind of highlight."""
    return paint(arcs_scene(context, highlighted), "svg").decode()


def arcs_scene(context: Context, highlighted: Highlighted = ()) -> Scene:
    """An arc is highlighted when both its words are. The words of `context.marks` are outlined."""
    if context.heads is None or not context.words:
        raise InputError("this sentence has no dependencies to draw", context.file, context.line)
    kinds: Mapping[int, Highlight] = (
        highlighted if isinstance(highlighted, Mapping) else dict.fromkeys(highlighted, "match")
    )
    words = [short_label(readable(word)) for word in context.words]
    relations = [short_label(relation) for relation in context.relations or [""] * len(words)]
    heads = [head - 1 for head in context.heads]
    widths = [width + _WORD_PADDING for width in text_widths(words)]
    relation_widths = text_widths(relations, SMALL_SIZE)
    xs = _across(heads, widths, relation_widths)
    levels = _levels(heads)
    base = max(levels) * _LEVEL_HEIGHT + SMALL_SIZE + 2
    marked = {word for span in context.marks for word in range(span.start, span.end)}
    labels, lines = [], []
    for word, head in enumerate(heads):
        x, top, kind = xs[word], base - levels[word] * _LEVEL_HEIGHT, kinds.get(word)
        labels.append(
            Label(words[word], x, base + LABEL_HEIGHT / 2, widths[word], "word", kind, word in marked)
        )
        middle, line = _arrow(xs, word, head, base, top)
        lines.append(line._replace(highlight=kind if kinds.get(head) == kind else None))
        labels.append(Label(relations[word], middle, top - 7, relation_widths[word], size=SMALL_SIZE))
    width = max(label.x + label.width / 2 for label in labels)
    return Scene(width, base + LABEL_HEIGHT, labels, lines)


def slots_scene(diagram: Diagram) -> Scene:
    """A fragment: each word over its tag, the head filled in, and an arc dotted where the order varies."""
    slots = diagram.slots
    names = [slot.word or slot.tag or ANY_WORD for slot in slots]
    tags = [slot.caption for slot in slots]
    heads = [slot.head for slot in slots]
    widths = [width + _WORD_PADDING for width in text_widths(names)]
    tag_widths = text_widths(tags, SMALL_SIZE)
    relation_widths = text_widths([slot.relation for slot in slots], SMALL_SIZE)
    gap = _ROOM_FOR_DOTS if diagram.skips_children else 0.0
    rooms = [max(pair) + gap for pair in zip(widths, tag_widths, strict=True)]
    xs, levels = _across(heads, rooms, relation_widths), _levels(heads)
    drawn = [place for place, slot in enumerate(slots) if slot.head >= 0 or slot.relation]
    base = max((levels[place] for place in drawn), default=0) * _LEVEL_HEIGHT + SMALL_SIZE + 2
    y, labels, lines = base + LABEL_HEIGHT / 2, [], []
    for place, slot in enumerate(slots):
        role: Role = "word" if slot.word else "category" if slot.tag else "open"
        head: Highlight | None = "for" if slot.head < 0 else None
        labels.append(Label(names[place], xs[place], y, widths[place], role, head, bool(slot.mark)))
        if tags[place]:
            labels.append(Label(tags[place], xs[place], y + _TAG_DROP, tag_widths[place], size=SMALL_SIZE))
        if place and gap:
            middle = (xs[place - 1] + widths[place - 1] / 2 + xs[place] - widths[place] / 2) / 2
            labels.append(Label("…", middle, y, gap, "gap"))
    for place in drawn:
        top = base - levels[place] * _LEVEL_HEIGHT
        middle, line = _arrow(xs, place, heads[place], base, top)
        lines.append(line._replace(dotted=not slots[place].is_settled))
        if relation := slots[place].relation:
            labels.append(Label(relation, middle, top - 7, relation_widths[place], size=SMALL_SIZE))
    width = max(label.x + label.width / 2 for label in labels)
    height = base + LABEL_HEIGHT + (_TAG_DROP if any(tags) else 0)
    return Scene(width, height, labels, lines)


def _arrow(xs: Sequence[float], word: int, head: int, base: float, top: float) -> tuple[float, Line]:
    """Where the relation's name goes, and the line to a word: from its head, or from above."""
    x = xs[word]
    if head < 0:
        return x, Line(straight((x, top), (x, base - _ARROW)), arrow=(x, base))
    return (x + xs[head]) / 2, _arc(xs[head], x, base, top)


def _across(heads: Sequence[int], widths: Sequence[float], relation_widths: Sequence[float]) -> list[float]:
    """Words in order, far enough apart for each arc to hold its relation's name."""
    ending: list[list[tuple[int, float]]] = [[] for _ in heads]
    for word, head in enumerate(heads):
        if head >= 0:
            ending[max(word, head)].append((min(word, head), relation_widths[word] + 2 * _FOOT + 6))
    xs = [max(widths[0], relation_widths[0]) / 2]
    for word in range(1, len(heads)):
        beside = xs[-1] + (widths[word - 1] + widths[word]) / 2 + _WORD_GAP
        xs.append(max([beside, *(xs[start] + room for start, room in ending[word])]))
    return xs


def _levels(heads: Sequence[int]) -> list[int]:
    """Each arc stands one level above every shorter arc that it overlaps, and roots above them all."""
    skyline = [0] * len(heads)
    levels = [0] * len(heads)
    for word in sorted(range(len(heads)), key=lambda word: abs(heads[word] - word)):
        if heads[word] >= 0:
            start, end = sorted((word, heads[word]))
            levels[word] = max(skyline[start:end]) + 1
            skyline[start:end] = [levels[word]] * (end - start)
    top = max(skyline) + 1
    return [level or top for level in levels]


def _arc(head: float, word: float, base: float, top: float) -> Line:
    direction = 1 if word > head else -1
    start, turn = head + direction * _FOOT, direction * _CORNER
    corners = [
        (start, base),
        *straight((start, base), (start, top + _CORNER))[1:],
        *((start, top), (start, top), (start + turn, top)),
        *straight((start + turn, top), (word - turn, top))[1:],
        *((word, top), (word, top), (word, top + _CORNER)),
        *straight((word, top + _CORNER), (word, base - _ARROW))[1:],
    ]
    return Line(tuple(corners), arrow=(word, base))
