"""What a report shows of each class: its findings, and the first fragments of the model's list."""

from typing import Any

import pandas as pd

from tkcore.drawing.captions import list_title, other_fillers, rates_text, spread_text, verdict_text
from tkcore.drawing.sheets import for_spreadsheet, small_curves, study_diagram, with_annotations
from tkcore.drawing.trees.diagram import Highlight, tree_diagram
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.findings.findings import Control
from tkcore.evidence.matches.quotes import quote
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.studies.study import Study

_FINDINGS = {"for": 20, "against": 4}
_MINED = {"for": 6, "against": 2}
_WORDS = 20
_MORE_EXAMPLES = 2
_FILLERS = 8


def class_section(study: Study, label: str, control: Control) -> dict[str, Any]:
    evidence, tables = study.evidence, {}
    notes = evidence.findings.notes(label, control)
    # What speaks against "higher" is the list of "lower".
    sides = ["for"] if evidence.bank.numeric else ["for", "against"]
    for side in sides:
        against = side == "against"
        tables[list_title(evidence, label, against)] = evidence.found(
            [label], control, top=_FINDINGS[side], against=against
        )
    for side in () if evidence.mined_list.is_empty else sides:
        first = evidence.heads.entries([label], _MINED[side], RankingOptions(against=side == "against"))
        tables[f"The model's first fragments {side} {label}"] = evidence.cards.describe(first, control)
    tables = {title: with_annotations(table, study.notes) for title, table in tables.items() if len(table)}
    return {
        "label": label,
        "notes": notes,
        "words": evidence.found([label], control, top=_WORDS, words=True).to_dict("records"),
        "lists": {title: _entries(evidence, table) for title, table in tables.items()},
        "tables": {title: for_spreadsheet(table).drop(columns="folded") for title, table in tables.items()},
    }


def annotated_entries(study: Study, control: Control) -> list[dict[str, Any]]:
    """Every starred or noted fragment, also one that was typed or found at another L."""
    subjects = [subject for subject, saved in study.notes.items() if any(saved)]
    table = study.evidence.cards.describe(study.evidence.listed(subjects), control)
    return _entries(study.evidence, with_annotations(table, study.notes))


def _entries(evidence: Evidence, table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = table.assign(curve=small_curves(evidence, table)).to_dict("records")
    return [_entry(evidence, row) for row in rows]


def _entry(evidence: Evidence, row: dict[Any, Any]) -> dict[str, Any]:
    """A fragment against a class is illustrated from the other classes."""
    bank, first = evidence.bank, row["example"]
    classes = [label for label in evidence.classes if (label == row["class"]) != row["against"]]
    matches = evidence.concordance(row["feature"], classes)
    examples, tree = [first] if first else [], None
    if first:
        others = matches.take(matches.positions != first.position).across_documents()
        examples += map(quote, others.matches(0, _MORE_EXAMPLES))
    for match in matches.take(matches.positions == first.position).matches(0, 1) if first else ():
        highlight: dict[int, Highlight] = dict.fromkeys(match.nodes, "match")
        tree = tree_diagram(
            match.tree,
            match.context,
            highlight=highlight,
            has_words=bank.has_words or match.tree is not bank.trees[match.position],
        )
    return row | {
        "diagram": study_diagram(evidence, row["feature"], row["words"]),
        "source": evidence.source(row["feature"].term),
        "others": other_fillers(row["fillers"], _FILLERS),
        "verdict": verdict_text(row["verdict"], row["against"]),
        "rates": rates_text(row),
        "rival_diagram": row["rival"] and study_diagram(evidence, row["rival"]),
        "spread": spread_text(row),
        "examples": [(each, bank.label_text(each.position), bank.ids[each.position]) for each in examples],
        "tree_diagram": None if row["against"] else tree,
    }
