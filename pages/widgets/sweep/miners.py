"""Run several miners on the open study's kernel SVMs, and show what the greedy one missed."""

from functools import partial

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.gallery import show_gallery
from pages.widgets.shell.jobs import follow_job, start_job
from pages.widgets.shell.session import chosen_L, current_study_id, shown_study, tab_memory
from pages.widgets.sweep.choice import SWEEP
from pages.widgets.text import counted, escape, notice, user_errors
from pages.widgets.wording import percent_column, score_column
from tkcore.common.progress import Progress
from tkcore.drawing.trees.diagram import row_diagram
from tkcore.fragments.miners import MINERS
from tkcore.learning.experiments.miner_comparison import MinerComparison
from tkcore.studies.study import Study

_KEY = "miners"
Subject = tuple[str | None, float | None]


def show_miner_comparison() -> None:
    study, subject = shown_study(), (current_study_id(), chosen_L())
    st.caption(
        "A miner is the search that picks fragments out of the kernel SVM. Each one ticked here is run on "
        "the same SVMs, at the L shown."
    )
    with st.container(horizontal=True, gap="medium"):
        names = [
            name
            for name, miner in MINERS.items()
            if SWEEP.ask(
                st.checkbox, miner.title, f"miner {name}", miner.uses_L, help=escape(miner.description)
            )
        ]
    if follow_job(_KEY, lambda result: tab_memory().update({_KEY: result})):
        return
    if st.button("Compare", icon=":material/compare_arrows:", disabled=not names):
        with user_errors():
            start_job("Comparing the miners", partial(_compare, subject, study, names), _KEY)
            st.rerun()
    compared, comparison = tab_memory().get(_KEY, (None, None))
    if compared == subject:
        _show_summary(comparison, study.experiment.outcome.merit_name)
        _show_missed(comparison, study)


def _compare(
    subject: Subject, study: Study, names: list[str], progress: Progress
) -> tuple[Subject, MinerComparison]:
    return subject, study.compare_miners(names, progress=progress)


def _show_summary(comparison: MinerComparison, measure: str) -> None:
    summary = comparison.summary.assign(miner=[MINERS[name].title for name in comparison.summary["miner"]])
    st.dataframe(
        summary.drop(columns="note").dropna(axis="columns", how="all"),
        hide_index=True,
        placeholder="–",
        column_config={
            "miner": "Miner",
            "fragments": st.column_config.NumberColumn(
                "Fragments found", help="Added up over the classes.", format="localized"
            ),
            "retained_norm": percent_column("Retained norm", "The mean over the classes."),
            "mlin": score_column(f"MLin {measure}", measure),
            "lopt": score_column(f"LOpt {measure}", measure),
            "seconds": st.column_config.NumberColumn("Seconds to mine", format="%.2f"),
        },
    )
    for miner, note in zip(summary["miner"], summary["note"].fillna(""), strict=True):
        if note:
            notice("warning", f"{miner}: {note}")
    table_download(summary, "miners compared", "miners-summary")


def _show_missed(comparison: MinerComparison, study: Study) -> None:
    finished = comparison.summary.dropna(subset="fragments")["miner"]
    if not {"exact", "greedy"} <= set(finished):
        return
    st.subheader("What the greedy miner missed")
    missed = comparison.missed
    if missed.empty:
        notice("success", "Nothing: it found every fragment that the exact miner did.")
        return
    classes = list(missed["class"].unique())
    label = SWEEP.ask(st.selectbox, "Class", "missed class", classes[0], options=classes, width=320)
    own = missed[missed["class"] == label].sort_values("rank")
    top = int((own["rank"] <= 100).sum())
    st.markdown(
        escape(f"It missed {counted(len(own), 'fragment')} of {label}, {top} of them in the top 100.")
    )
    kernel = study.settings.kernel
    show_gallery(
        own,
        lambda row: (f"Rank {row['rank']:,} · weight {row['weight']:+.3f}", row_diagram(row, kernel)),
        f"Missed by the greedy miner in {label}",
        "missed",
    )
