import numpy as np
from scipy import sparse

from tkcore.patterns.folding import Frame, find_frames, fold


def leaders(trees, *contains):
    nesting = np.eye(len(trees))
    for larger, smaller in contains:
        nesting[larger, smaller] = 1
    return fold(sparse.csr_array(nesting), np.array(trees)).tolist()


def test_only_nested_fragments_with_nearly_the_same_trees_are_folded():
    assert leaders([100, 90, 30, 100], (1, 0), (2, 0)) == [0, 0, 2, 3]


def test_two_extensions_fold_through_the_part_they_share():
    assert leaders([90, 88, 100], (0, 2), (1, 2)) == [0, 0, 0]


def test_a_chain_of_near_copies_does_not_drift_from_its_representative():
    assert leaders([100, 75, 55], (1, 0), (2, 1), (2, 0)) == [0, 0, 2]


def test_a_fragment_joins_its_fullest_frame_and_only_within_its_own_tree():
    frames = {
        0: [("(N ___ cat)", "a"), ("(N a ___)", "cat")],
        1: [("(N ___ cat)", "the"), ("(N the ___)", "cat")],
        2: [("(N ___ dog)", "a"), ("(N a ___)", "dog")],
        3: [("(N ___ hen)", "a"), ("(N a ___)", "hen")],
        4: [("(N ___ owl)", "a"), ("(N a ___)", "owl")],
    }
    found = find_frames(frames, [0, 0, 0, 0, 1])
    assert found == {0: Frame("(N a ___)", {0: "cat", 2: "dog", 3: "hen"})}
