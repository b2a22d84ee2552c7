"""A study's lists beside its findings, with their cards. All are under the controls that the user chose."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tkcore.analysis.cards import Subject
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.results import FINDING, Keys
from tkcore.drawing.captions import verdict_text
from tkcore.drawing.sheets import for_spreadsheet, with_annotations
from tkcore.learning.listing.ranking import RankingOptions, answers
from tkcore.patterns.pattern import Pattern
from tkcore.studies.study import Study

_COMPARED = 100


def control_words(keys: Keys) -> str:
    return " and ".join(keys) or "nothing"


def usual_controls(study: Study) -> Keys:
    """Those of its controls that every study starts with. The user's own are set against them."""
    return tuple(key for key in study.work.controls if key in DEFAULT)


def conditions(study: Study) -> str:
    """What any export of its cards must say of itself."""
    controls = f"Controlled for {control_words(study.work.controls)}."
    return " ".join([controls, *study.analysis.parts.sample_notes()])


def cards_of(study: Study, subjects: Sequence[Subject]) -> pd.DataFrame:
    return study.with_cards(study.analysis.entries(subjects), study.work.controls)


def leading(study: Study, top: int, *, mined: bool, labels: Sequence[str] = ()) -> pd.DataFrame:
    """The first entries of the findings or of the model's lists, for these classes or for all."""
    if not mined:
        return study.found(labels or study.classes, study.work.controls, top=top)
    return study.model_list.entries(labels or study.classes, top, RankingOptions())


def with_figures(study: Study, entries: pd.DataFrame) -> pd.DataFrame:
    """Entries with their cards and, if the user has added controls, each log ratio from `before` those."""
    cards = entries if "verdict" in entries else study.with_cards(entries, study.work.controls)
    study.analysis.match_together(cards)
    usual = usual_controls(study)
    return cards if usual == study.work.controls else cards.assign(before=log_ratios(study, cards, usual))


def log_ratios(study: Study, entries: pd.DataFrame, keys: Keys) -> np.ndarray:
    """Between examples that are alike in these keys. It takes no test."""
    findings, ratios = study.analysis.findings, np.full(len(entries), np.nan)
    for label in set(entries["class"]):
        own = (entries["class"] == label).to_numpy()
        presence = findings.matcher.columns(entries["pattern"][own].tolist())
        ratios[own] = findings.adjusted(label, presence, keys)["adjusted_log_ratio"]
    return ratios


def lost_findings(study: Study, label: str, against: bool) -> tuple[int, pd.DataFrame]:
    """How many findings there are without the user's own controls, and those that fail with them."""
    before = study.found([label], usual_controls(study), against=against)
    after = study.with_cards(before, study.work.controls)
    return len(before), after[(after["verdict"] != FINDING) | (after["against"] != against)]


def between(study: Study, first: str, second: str) -> pd.DataFrame:
    """The findings of two classes and the first fragments of any model for them, counted in those two."""
    kinds = (False, True) if study.model and study.model_list else (False,)
    rows = pd.concat([leading(study, _COMPARED, mined=each, labels=(first, second)) for each in kinds])
    return study.analysis.compare_classes(rows, first, second)


def with_verdicts(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows from `between` as cards that keep their counts. A verdict is against all the other classes."""
    cards = study.with_cards(rows, study.work.controls)
    verdicts = list(map(verdict_text, cards["verdict"], cards["against"]))
    described = {name: cards[name].tolist() for name in ("example", "name", "topic")}
    return rows.assign(verdict=verdicts, against=False, rival=None, **described)


def searched(study: Study, cards: pd.DataFrame, search: str) -> pd.DataFrame:
    """The cards that answer a search by name, topic or labels. `hidden` names what does so under a card."""
    if not search.strip():
        return cards
    pieces, names = search.casefold().split(), study.analysis.names

    def fits(pattern: Pattern, name: str) -> bool:
        words = re.findall(r"[\w'’-]+", name.casefold())
        return all(any(word.startswith(piece) for word in words) for piece in pieces) or answers(
            search, pattern
        )

    rows, hidden = [], []
    for row, (pattern, name, topic, folded) in enumerate(
        cards[["pattern", "name", "topic", "folded"]].to_numpy()
    ):
        is_shown = fits(pattern, f"{name} {topic}")
        under = [] if is_shown else [own for each in folded if fits(each, own := names.of_folded(each))]
        if is_shown or under:
            rows.append(row)
            hidden.append(tuple(under))
    return cards.iloc[rows].assign(hidden=pd.Series(hidden, cards.index[rows], object))


def exported(study: Study, entries: pd.DataFrame) -> pd.DataFrame:
    """A list for a spreadsheet, with the user's stars and notes."""
    cards = with_annotations(with_figures(study, entries), study.work.notes).drop(
        columns="hidden", errors="ignore"
    )
    return for_spreadsheet(cards, study.notation).assign(conditions=conditions(study))
