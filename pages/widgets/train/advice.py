"""What stands in the way of a good training, each with a button that mends it and starts."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets.shell.compilation import is_compiling
from pages.widgets.shell.session import remembered
from pages.widgets.text import as_sentence, counted, notice
from pages.widgets.train.form import Form
from tkcore.learning.svm.plan import Plan
from tkcore.learning.training import Training, suggested_sample

START_AT_ONCE = "start at once"
_TREES_NAMED = 5


def advise(training: Training, plan: Plan, form: Form) -> None:
    if not training.options.settings.kernel.linearisable:
        notice(
            "warning",
            "A polynomial kernel cannot be taken apart into single features (linearised), so this "
            "training will give scores but no fragments. Choose the linear one to see fragments.",
        )
    if training.options.sample is None and (sample := suggested_sample(form.bank)):
        notice(
            "info",
            "A corpus of this size trains slowly. A random sample is much quicker, and the "
            "findings, curves and counts still use every tree.",
        )
        _offer(f"Train on a sample of {sample:,} trees a document", partial(form.remember, "sample", sample))
    _advise_on_size(plan, form)
    # These checks need the compiled code. The training makes them too, so nothing is lost by not waiting.
    if not is_compiling():
        options = training.options
        choices = options.settings.kernel, options.settings.splits, options.sample, options.skip_large_trees
        # An earlier training with the same trees and kernel has been checked already.
        checked = remembered("checked training", lambda *subject: training, training.parts, *choices)
        _advise_on_decay(checked, form)
        _advise_on_large_trees(checked, form)


def _advise_on_size(plan: Plan, form: Form) -> None:
    parts = plan.suggested_splits
    if not plan.fits:
        notice("error", as_sentence(plan.refusal))
    elif parts:
        notice(
            "info",
            f"Learning from all these trees at once will be slow. Split learns from {parts} parts "
            "separately and then joins their fragments, which is much faster.",
        )
    if parts:
        _offer(f"Train with Split in {parts} parts", partial(form.remember, "splits", parts))


def _advise_on_decay(training: Training, form: Form) -> None:
    def lower_decay() -> None:
        for each in training.degeneracies:
            form.remember(f"{each.parameter} {each.slot}", each.value)

    for each in training.degeneracies:
        notice("warning", each)
    if remedies := dict.fromkeys(each.remedy for each in training.degeneracies):
        _offer(f"Train with {' and '.join(remedies)}", lower_decay)


def _advise_on_large_trees(training: Training, form: Form) -> None:
    if not (large := list(training.large_trees.values())):
        return
    is_skipped = training.options.skip_large_trees
    notice("warning" if is_skipped else "error", "\n".join(f"{each}." for each in large[:_TREES_NAMED]))
    # A lower decay may well make room for them all.
    if not is_skipped and not training.degeneracies:
        _offer(
            f"Leave out {counted(len(large), 'tree')} and train", partial(form.remember, "skip large", True)
        )


def _offer(label: str, mend: Callable[[], None]) -> None:
    def mend_and_start() -> None:
        mend()
        st.session_state[START_AT_ONCE] = True

    st.button(label, type="primary", icon=":material/play_arrow:", on_click=mend_and_start)
