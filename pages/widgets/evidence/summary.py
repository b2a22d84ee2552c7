"""The verdict on a fragment, in sentences."""

from html import escape as literal

import pandas as pd

from pages.widgets.evidence.cards import times, verdict_html
from pages.widgets.evidence.controls import control_words, without_keys
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import Verdict
from tkcore.analysis.glossary import VERDICTS, WEIGHTS
from tkcore.drawing.captions import per_thousand, rates_text
from tkcore.labels.outcomes import HIGHER
from tkcore.patterns.pattern import Feature, QueryFeature


def summary_html(
    evidence: Evidence, label: str, feature: Feature, verdict: Verdict, control: tuple[str, ...]
) -> str:
    source, mined = evidence.source(feature.term), evidence.mined(label, feature)
    paragraphs = [
        VERDICTS[verdict.status] + ("" if pd.isna(verdict.p) else f" (p = {verdict.p:.2g})"),
        "This is a single, uncorrected test." * verdict.is_single,
        _shares(evidence, label, feature, verdict, control) or _effect(evidence, label, feature, control),
        _held_out(evidence, label, feature),
        "" if isinstance(feature, QueryFeature) else source and f"From: {source}",
    ]
    figures = "".join(
        f'<span title="{literal(term.meaning)}">{term.title}<b>{mined[name]:+.3f}</b></span>'
        for name, term in WEIGHTS.items()
        if mined is not None
    )
    heading = f"{'Rarer' if verdict.against else 'Commoner'} in <bdi>{literal(label)}</bdi>"
    if evidence.bank.numeric:
        heading = (
            "Rises with the number" if (label == HIGHER) != verdict.against else "Falls as the number rises"
        )
    return (
        f'<div class="verdict"><h4>{heading} '
        f"{verdict_html(verdict.status, against=False)}</h4>"
        + "".join(f"<p>{literal(text)}</p>" for text in paragraphs if text)
        + f'<div class="figures">{figures}</div></div>'
    )


def _shares(
    evidence: Evidence, label: str, feature: Feature, verdict: Verdict, control: tuple[str, ...]
) -> str:
    """Where a ratio of rates between classes would not be what was tested."""
    if not (evidence.bank.options.task_options.variants or evidence.bank.numeric or verdict.rival):
        return ""
    text = rates_text(evidence.cards.describe(evidence.listed([(label, feature)]), control).iloc[0])
    return f"{text[:1].upper()}{text[1:]}."


def _effect(evidence: Evidence, label: str, feature: Feature, control: tuple[str, ...]) -> str:
    """The ratio of rates with nothing held constant, and then with each further control."""
    row = evidence.statistics(feature).set_index("class").loc[label]
    if not row["trees"] or row["trees"] == evidence.present(feature).sum():
        return "No other class has it." if row["trees"] else "No tree of this class has it."
    clauses = [f"It is {times(row['log_ratio'])} times as common as elsewhere"]
    for keys in filter(None, dict.fromkeys([without_keys(control), control])):
        ratio = evidence.findings.log_ratio(label, evidence.present(feature), keys)
        size = "cannot be compared" if pd.isna(ratio) else f"{times(ratio)} times"
        clauses.append(f"{size} at the same {control_words(keys)}")
    return ", and ".join([", ".join(clauses[:-1]), clauses[-1]] if clauses[1:] else clauses) + "."


def _held_out(evidence: Evidence, label: str, feature: Feature) -> str:
    held_out = evidence.held_out(label, feature)
    if held_out is None or evidence.bank.numeric:
        return ""
    return (
        f"In the class's {held_out.amount} kept out of training, it matches {per_thousand(held_out.rate)} "
        f"per 1,000 trees, against {per_thousand(held_out.other_rate)} elsewhere."
    )
