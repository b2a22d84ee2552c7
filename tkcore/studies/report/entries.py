"""What a report shows of each class: its findings, and the first fragments of the model's list."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import Control
from tkcore.drawing.captions import list_title, other_fillers, rates_text, spread_text, verdict_text
from tkcore.drawing.sheets import for_spreadsheet, small_curves, study_diagram, with_annotations
from tkcore.drawing.trees.diagram import Highlight, tree_diagram
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.patterns.quotes import quote
from tkcore.studies.study import Study

_FINDINGS = {"for": 20, "against": 4}
_MINED = {"for": 6, "against": 2}
_WORDS = 20
_MORE_EXAMPLES = 2
_FILLERS = 8
# A whole tree is many times the size of the rest of an entry, so only the first of each list have one.
_ENTRIES_WITH_TREES = 3


def class_sections(study: Study, control: Control) -> list[dict[str, Any]]:
    evidence = study.evidence
    words = evidence.found(study.classes, control, top=_WORDS, words=True).to_dict("records")
    sections: dict[str, dict[str, Any]] = {
        label: {
            "label": label,
            "notes": evidence.findings.notes(label, control),
            "words": [word for word in words if word["class"] == label],
            "lists": {},
            "tables": {},
        }
        for label in study.classes
    }
    for title_for, cards in _lists(evidence, control):
        table = with_annotations(cards, study.notes)
        entries = _entries(evidence, table, _ENTRIES_WITH_TREES)
        for label, rows in for_spreadsheet(table).drop(columns="folded").groupby("class", sort=False):
            section, title = sections[str(label)], title_for(str(label))
            section["lists"][title] = [entries[place] for place in rows.index]
            section["tables"][title] = rows
    return list(sections.values())


def _lists(evidence: Evidence, control: Control) -> Iterator[tuple[Callable[[str], str], pd.DataFrame]]:
    """Each kind of list: what gives its title for a class, and the cards of all the classes."""
    # What speaks against "higher" is the list of "lower".
    sides = {"for": False} if evidence.bank.numeric else {"for": False, "against": True}
    for side, against in sides.items():
        cards = evidence.found(evidence.classes, control, top=_FINDINGS[side], against=against)
        yield partial(list_title, evidence, against=against), cards
    if evidence.mined_list.is_empty:
        return
    for side, against in sides.items():
        first = evidence.heads.entries(evidence.classes, _MINED[side], RankingOptions(against))
        yield f"The model's first fragments {side} {{}}".format, evidence.cards.describe(first, control)


def annotated_entries(study: Study, control: Control) -> list[dict[str, Any]]:
    """Every starred or noted fragment, also one that was typed or found at another L."""
    subjects = [subject for subject, saved in study.notes.items() if any(saved)]
    table = study.evidence.cards.describe(study.evidence.listed(subjects), control)
    return _entries(study.evidence, with_annotations(table, study.notes), with_trees=len(table))


def _entries(evidence: Evidence, table: pd.DataFrame, with_trees: int) -> list[dict[str, Any]]:
    """Those up to the rank `with_trees` show the tree of their first example."""
    evidence.match_together(table)
    rows = table.assign(curve=small_curves(evidence, table)).to_dict("records")
    return [_entry(evidence, row, with_tree=row["rank"] <= with_trees and not row["against"]) for row in rows]


def _entry(evidence: Evidence, row: dict[Any, Any], *, with_tree: bool) -> dict[str, Any]:
    """A fragment against a class is illustrated from the other classes."""
    bank, first = evidence.bank, row["example"]
    classes = [label for label in evidence.classes if (label == row["class"]) != row["against"]]
    matches = evidence.first_matches(row["feature"], classes)
    examples, tree = [first] if first else [], None
    if first:
        others = matches.take(matches.positions != first.position).across_documents()
        examples += map(quote, others.matches(0, _MORE_EXAMPLES))
    for match in matches.take(matches.positions == first.position).matches() if first and with_tree else ():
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
        "tree_diagram": tree,
    }
