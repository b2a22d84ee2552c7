from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tkcore.drawing.trees.diagram import MOST_NODES, fragment_diagram, tree_diagram
from tkcore.drawing.trees.layout import sheet_scene, tree_scene
from tkcore.drawing.trees.scene import LABEL_HEIGHT
from tkcore.trees.context import Context

labels = st.sampled_from(["S", "NP", "a", "extraordinarily-long", "中文"])
trees = st.recursive(
    labels.map("({})".format),
    lambda below: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        labels,
        st.lists(below, min_size=1, max_size=4),
    ),
    max_leaves=25,
)


def shown(diagram):
    return [(node.label, node.role) for node in diagram.nodes]


def test_open_nodes_are_told_apart_from_words():
    assert shown(fragment_diagram("(NP (DT) (NN -LRB-))")) == [
        ("NP", "category"),
        ("DT", "open"),
        ("NN", "category"),
        ("(", "word"),
    ]
    assert shown(fragment_diagram("(what)", words=("what",))) == [("what", "word")]
    assert shown(fragment_diagram("(cat NN)", words=("cat",))) == [("cat", "word"), ("NN", "category")]
    assert shown(fragment_diagram("(NP)", words=())) == [("NP", "open")]


def test_a_partial_tree_has_dots_wherever_children_may_be_skipped():
    diagram = fragment_diagram("(root (WP what) (obj))", gapped=True)
    assert [node.label for node in diagram.nodes] == ["root", "…", "WP", "what", "…", "obj", "…"]
    assert len(tree_scene(diagram).lines) == 3


def test_original_words_are_restored_and_only_what_matched_is_highlighted():
    context = Context("f", 1, ("The", "cats", "were", "here"), (2, 4, 6, -1), marked_nodes=(3,))
    tree = "(S (DT the) (NN _) (VB be) (RB))"
    diagram = tree_diagram(tree, context, highlight={5: "match", 6: "match"})
    assert [pair for pair in shown(diagram) if pair[1] != "category"] == [
        ("The", "word"),
        ("cats", "hidden"),
        ("be", "word"),
        ("were", "hidden"),
    ]
    assert [node.label for node in diagram.nodes if node.highlight] == ["VB", "be"]
    assert [node.label for node in diagram.nodes if node.marked] == ["NN"]
    as_seen = tree_diagram(tree, context, original_words=False)
    assert [node.label for node in as_seen.nodes] == ["S", "DT", "the", "NN", "_", "VB", "be", "RB"]


def test_words_hang_from_their_tags_when_the_view_has_none():
    diagram = tree_diagram("(S (NN) (VB))", Context("f", 1, ("Cats", "sleep"), (1, 2)), has_words=False)
    assert shown(diagram)[1:] == [
        ("NN", "category"),
        ("Cats", "hidden"),
        ("VB", "category"),
        ("sleep", "hidden"),
    ]


def test_a_word_at_an_inner_node_is_restored_beside_its_label():
    context = Context("f", 1, ("Cats", "sleep"), (1, 0))
    assert tree_diagram("([VERB] (cats))", context).nodes[0].label == "[VERB] ‹sleep›"


@given(trees, st.booleans())
def test_leaves_are_in_order_parents_centred_and_no_labels_overlap(tree, gapped):
    diagram = fragment_diagram(tree, gapped=gapped)
    scene, children = tree_scene(diagram), diagram.shape.children()
    boxes = scene.labels
    leaves = [box for box, below in zip(boxes, children, strict=True) if not below]
    rows = [[box for box in boxes if box.y == y] for y in {box.y for box in boxes}]
    for row in [leaves, *rows]:
        assert all(a.x + a.width / 2 < b.x - b.width / 2 for a, b in pairwise(row))
    for box, below in zip(boxes, children, strict=True):
        assert -1e-6 <= box.x - box.width / 2 <= scene.width - box.width + 1e-6
        if xs := [boxes[child].x for child in below if diagram.nodes[child].has_branch]:
            assert abs(box.x - (xs[0] + xs[-1]) / 2) < 1e-6
    for line in scene.lines:
        top, bottom = line.points[0][1], line.points[-1][1]
        assert not any(
            top - LABEL_HEIGHT / 2 + 1e-6 < box.y < bottom + LABEL_HEIGHT / 2 - 1e-6 for box in boxes
        )


@given(trees, st.integers(1, 12))
def test_a_shortened_diagram_accounts_for_every_node(tree, most):
    whole = tree_diagram(tree)
    short = whole.shortened(most)
    cuts = [int(node.label.split()[1]) for node in short.nodes if node.role == "gap"]
    assert len(short.nodes) - len(cuts) == min(most, len(whole.nodes))
    assert len(short.nodes) - len(cuts) + sum(cuts) == len(whole.nodes)


def test_a_huge_tree_keeps_its_match():
    diagram = tree_diagram("(S " + "(A x) " * 20_000 + "(B y))", highlight={40_001: "match", 40_002: "match"})
    assert len(diagram.nodes) <= 2 * MOST_NODES
    assert [node.label for node in diagram.nodes if node.highlight] == ["B", "y"]


def test_a_sheet_wraps_into_rows():
    scene = sheet_scene([(f"Number {n}", fragment_diagram("(NP (DT) (NN origin))")) for n in range(24)], "A")
    assert scene.width <= 640
    assert len({(label.x, label.y) for label in scene.labels}) == 1 + 24 * 5


def test_a_tasks_marks_stand_out_in_fragments():
    diagram = fragment_diagram("(S (E1-PERSON (NN E1)) (E2))", markers={"E1", "E2"})
    assert [node.label for node in diagram.nodes if node.marked] == ["E1-PERSON", "E2"]
