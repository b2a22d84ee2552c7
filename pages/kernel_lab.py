"""Two trees, each kernel's value for them, and the fragments that the value is made of."""

from dataclasses import replace

import streamlit as st

from pages.widgets.lab.results import show_deltas, show_shared, show_values
from pages.widgets.lab.trees import LAB, choose_tree
from pages.widgets.text import escape, user_errors
from tkcore import TreeKernel
from tkcore.kernels import KERNELS

_GAPS = {"skipped": "Skipped children only", "span": "The whole span, as in the thesis"}


def _choose_decay(letter: str, help: str) -> float:
    limits = {"min_value": 0.001, "max_value": 1.0, "step": 0.1}
    return LAB.ask(
        st.number_input, f"Decay {letter}", letter, 0.4, format="%g", width=170, help=help, **limits
    )


st.title("Kernel lab")
st.caption(
    "A tree kernel says how alike two trees are by adding up the fragments that they share. "
    "Type or pick two trees to see the sum worked out."
)
left, right = st.columns(2, gap="large")
with left:
    first = choose_tree("First tree", "(VP (V caught) (NP (D the) (N train)))")
with right:
    second = choose_tree("Second tree", "(VP (V caught) (NP (D the) (A last) (N train)))")
if first is None or second is None:
    st.stop()

st.subheader("The value of each kernel")
with st.container(horizontal=True, gap="large"):
    lam = _choose_decay("λ", "Lower values make large fragments and gaps count less.")
    mu = _choose_decay("μ", "In partial trees, the discount for each node.")
    label = "In partial trees, λ is charged for"
    gaps = LAB.ask(
        st.selectbox, label, "gaps", "skipped", options=list(_GAPS), format_func=_GAPS.get, width=320
    )
kernel = TreeKernel(lam=lam, mu=mu, gaps=gaps)
with user_errors():
    show_values(first, second, kernel)

st.subheader("Where the value comes from")
titles = {name: kind.title for name, kind in KERNELS.items()}
name = LAB.ask(
    st.radio, "Kernel", "kernel", "sst", options=list(titles), format_func=titles.get, horizontal=True
)
kernel = replace(kernel, name=name)
st.caption(escape(kernel.kind.description))
fragments, deltas = st.tabs(["Shared fragments", "Node by node (the Δ table)"])
with fragments, user_errors():
    show_shared(first, second, kernel)
with deltas, user_errors():
    show_deltas(first, second, kernel)
