"""The Data page's choice of view."""

from typing import Any

import streamlit as st

from pages.widgets.data.state import ask
from tkcore.reading.suggestions import Survey, keeps_indices
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.view import View

_WORDS = {
    "all": ("All words", "As they are written"),
    "lower": ("Lower case", "“The” and “the” are one"),
    "grammar": ("Grammar", "Function words stay; content words become _"),
    "none": ("No words", "Tags and structure only"),
}
_STRUCTURES = {
    "grct": "Relations over tags and words (GRCT)",
    "lct": "Words, with tag and relation below (LCT)",
    "loct": "Words only (LOCT)",
}
_TAGS = {"universal": "Universal, such as NOUN", "native": "The corpus's own"}


def choose_view(survey: Survey, sources: list[TreeSource], suggested: View) -> View:
    words = ask(
        st.radio,
        "Words",
        "words",
        suggested.words,
        options=list(_WORDS),
        format_func=lambda name: _WORDS[name][0],
        captions=[caption for _, caption in _WORDS.values()],
        horizontal=True,
        label_visibility="collapsed",
    )
    if suggested.words == "grammar":
        st.caption(
            "Grammar is suggested because these classes are made of whole documents. With all words, "
            "the top fragments tend to be the topics of single documents."
        )
    with st.expander("More about what the model sees"):
        common, *columns = st.columns(1 + len({source.kind for source in sources}))
        with common:
            chosen = {
                "words": words,
                "punctuation": ask(st.checkbox, "Keep punctuation", "punctuation", True),
            }
            if survey.lemmas:
                chosen["lemma"] = ask(st.checkbox, "Use lemmas in place of word forms", "lemma", False)
            if survey.features:
                label = "Morphological features to add to the tags"
                features = ask(
                    st.multiselect, label, "features", [], options=survey.features, placeholder="None"
                )
                chosen["features"] = tuple(features)
        if any(source.kind == "constituency" for source in sources):
            with columns.pop():
                chosen |= _constituent_choices(survey, keep_indices=keeps_indices(survey, words))
        if dependencies := [source for source in sources if source.kind == "dependency"]:
            with columns.pop():
                chosen |= _dependency_choices(survey, dependencies)
    return View(**chosen)


def _constituent_choices(survey: Survey, keep_indices: bool) -> dict[str, Any]:
    labels = {
        "function_tags": ("Keep function tags, as in `NP-SBJ`", True),
        "indices": ("Keep indices, as in `WHNP-1`", keep_indices),
        "empty_elements": ("Keep empty elements, such as `*T*`", True),
    }
    if survey.lemma_leaves:
        labels["split_lemmas"] = ("Split leaves written `word-lemma`", True)
    return {name: ask(st.checkbox, label, name, default) for name, (label, default) in labels.items()}


def _dependency_choices(survey: Survey, sources: list[TreeSource]) -> dict[str, Any]:
    chosen = {}
    if len(sources) == 1:
        written = sources[0].written.replace("heads", "grct")
        label = "How dependencies become a tree"
        chosen["structure"] = ask(
            st.selectbox,
            label,
            f"structure {written}",
            written,
            options=list(_STRUCTURES),
            format_func=_STRUCTURES.get,
        )
    if survey.two_tagsets:
        tags = ask(st.selectbox, "Tags", "tags", "universal", options=list(_TAGS), format_func=_TAGS.get)
        chosen["tags"] = "native" if tags == "native" else None
    return chosen
