"""Why a held-out or pasted tree gets its class."""

import streamlit as st

from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.explanation import choose_held_out_point, choose_held_out_tree, show_explanation
from pages.widgets.evidence.state import current_evidence
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.session import shown_study
from pages.widgets.text import user_errors

ask = Choices("explain").ask

st.title("Explain")
st.caption("Why a tree gets its prediction: the fragments that speak for and against it, added up.")
evidence = current_evidence()
bank = evidence.bank
source = ask(
    st.segmented_control,
    "Tree to explain",
    "source",
    "A held-out tree",
    options=["A held-out tree", "Paste a tree"],
    required=True,
    label_visibility="collapsed",
)
if source == "A held-out tree":
    position = (choose_held_out_point if bank.numeric else choose_held_out_tree)(evidence)
    if position is not None:
        show_explanation(evidence, position)
else:
    text = ask(
        st.text_area,
        "One tree in brackets, or one sentence in CoNLL-U. It is read as the training trees were.",
        "pasted tree",
        "",
        placeholder=str(bank.trees[evidence.experiment.shown.train[0]])[:300],
    )
    st.button("Explain this tree", type="primary")  # Leaving the box is what sends its text.
    if text.strip():
        with user_errors():
            show_explanation(evidence, shown_study().example_of(text))
show_opened_fragment(evidence)
