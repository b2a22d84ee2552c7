"""Small random trees with few labels, so that repeats and leaf/phrase clashes are common."""

from hypothesis import strategies as st

from tests import naive
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import GAPS, TreeKernel
from tkcore.trees.brackets import safe_label
from tkcore.trees.sentence import Dependencies, Frame, Relation, Sentence, Span
from tkcore.trees.tree import Tree


@st.composite
def trees(draw, max_nodes=9):
    size = draw(st.integers(1, max_nodes))
    children = [[] for _ in range(size)]
    for node in range(1, size):
        children[draw(st.integers(0, node - 1))].append(node)
    labels = draw(st.lists(st.sampled_from("aab"), min_size=size, max_size=size))

    def build(node):
        return (labels[node], *map(build, children[node]))

    return naive.write(build(0))


def forests(min_size=1, max_size=6):
    return st.lists(trees(), min_size=min_size, max_size=max_size)


decays = st.sampled_from([0.1, 0.4, 0.83, 1.0])


def kernels(name=None):
    names = st.just(name) if name else st.sampled_from(list(KERNELS))
    return st.builds(TreeKernel, name=names, lam=decays, mu=decays, gaps=st.sampled_from(GAPS))


odd_texts = st.text("ab (\\\n\xa0þ\udce9\0", max_size=3)


@st.composite
def odd_trees(draw):
    labels = draw(st.lists((odd_texts | st.text(max_size=3)).map(safe_label), min_size=1, max_size=8))
    parents, path = [-1], [0]
    for node in range(1, len(labels)):
        del path[draw(st.integers(1, len(path))) :]
        parents.append(path[-1])
        path.append(node)
    return Tree.from_nodes(labels, parents)


@st.composite
def parses(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 4)) + 1)))
    heads = {word: draw(st.sampled_from([0, *order[:at]])) for at, word in enumerate(order)}
    columns = (draw(st.tuples(*[odd_texts] * len(order))) for _ in Dependencies._fields)
    return Dependencies(*columns)._replace(heads=tuple(heads[word] for word in sorted(heads)))


def annotated_sentences():
    keys, names = st.sampled_from("abc"), st.none() | odd_texts.filter(bool)
    spans = st.builds(Span, odd_texts, st.integers(0, 3), st.integers(0, 3))
    frames = st.builds(Frame, odd_texts, st.tuples(st.integers(0, 3)), st.lists(spans, max_size=2).map(tuple))
    return st.builds(
        Sentence,
        file=odd_texts,
        line=st.integers(0, 70_000),
        id=names,
        document=names,
        metadata=st.dictionaries(keys, odd_texts),
        trees=st.dictionaries(keys, odd_trees(), max_size=2),
        dependencies=st.none() | parses(),
        vector=st.none() | st.dictionaries(keys, st.floats(allow_nan=False)),
        frames=st.none() | st.lists(frames, max_size=2).map(tuple),
        relation=st.none() | st.builds(Relation, odd_texts, spans, spans),
    )
