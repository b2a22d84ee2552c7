"""Small random trees with few labels, so that repeats and leaf/phrase clashes are common."""

from hypothesis import strategies as st

from tests import naive
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import GAPS, TreeKernel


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
