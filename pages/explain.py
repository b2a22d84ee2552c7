"""Why a held-out or pasted tree gets its class."""

import streamlit as st

from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.explanation import choose_held_out_tree, show_explanation
from pages.widgets.evidence.state import current_evidence
from pages.widgets.shell.session import shown_study
from pages.widgets.text import user_errors

st.title("Explain")
st.caption("Why a tree gets its class: the fragments that speak for and against it, and how they add up.")
evidence = current_evidence()
bank = evidence.bank
source = st.segmented_control(
    "Tree to explain",
    ["A held-out tree", "Paste a tree"],
    default="A held-out tree",
    required=True,
    label_visibility="collapsed",
)
if source == "A held-out tree":
    position = choose_held_out_tree(evidence)
    if position is not None:
        show_explanation(evidence, position)
else:
    with st.form("paste", border=False):
        text = st.text_area(
            "One tree in brackets, or one sentence in CoNLL-U. It is read as the training trees were.",
            placeholder=str(bank.trees[evidence.experiment.shown.train[0]])[:300],
            key="pasted-tree",
        )
        st.form_submit_button("Explain this tree", type="primary")
    if text.strip():
        with user_errors():
            show_explanation(evidence, shown_study().example_of(text))
show_opened_fragment(evidence)
