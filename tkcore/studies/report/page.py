"""A study as one HTML page that needs no network: its scripts, pictures and data are all inside it."""

import base64
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from tkcore import __version__
from tkcore.drawing.plots.comparisons import confusion_figure
from tkcore.drawing.plots.curves import norm_cap_note, plain_norm_curve, sweep_curves
from tkcore.drawing.plots.figures import Curve, plot_config
from tkcore.drawing.sheets import other_fillers, study_diagram, with_annotations
from tkcore.drawing.tables import safe_file_name, to_csv
from tkcore.drawing.trees.diagram import Highlight, tree_diagram
from tkcore.drawing.trees.markup import diagram_html, key_to
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.glossary import CLASSIFIERS, MARKS
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.fragments.feature import published
from tkcore.learning.experiments.experiment import Experiment
from tkcore.reading.summary import summarise
from tkcore.studies.report.methods import REFERENCES, describe_view, methods_paragraphs
from tkcore.studies.sample import SAMPLE_NOTE, is_sample
from tkcore.studies.study import Study

_SHOWN = {"for": 12, "against": 4}
_EXAMPLES = 3
_FILLERS = 8
_SKIPPED = 50


def write_report(study: Study) -> str:
    experiment = study.experiment
    evidence = study.evidence
    summary = summarise(study.bank)
    shown_model = experiment.settings.predictor
    classes = [
        _class_section(study, evidence, label)
        for label in experiment.outcome.names
        if len(experiment.fragments)
    ]
    entries = [entry for section in classes for side in section["sides"].values() for entry in side]
    return _template().render(
        study=study,
        experiment=experiment,
        version=__version__,
        sample_note=SAMPLE_NOTE if is_sample(experiment.bank) else None,
        summary=summary,
        view=describe_view(experiment.bank.options.view),
        training=Counter((experiment.bank.labels or [])[position] for position in experiment.shown.train),
        warnings=experiment.warnings,
        skipped=experiment.bank.skipped[:_SKIPPED],
        settings=_settings(experiment),
        models={key: term.title for key, term in CLASSIFIERS.items()},
        shown_model=shown_model,
        confusion=_confusion(experiment, shown_model),
        curves=_curves(study),
        curve_notes=[
            norm_cap_note(experiment.settings.min_frequency),
            *(study.sweep.notes if study.sweep else ()),
        ],
        classes=classes,
        key=key_to(
            diagram for entry in entries for diagram in (entry["diagram"], entry["tree_diagram"]) if diagram
        ),
        marks=MARKS,
        annotated=_annotated(study),
        methods=methods_paragraphs(study),
        references=REFERENCES,
        plotly=get_plotlyjs(),
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "count": "{:,.0f}".format,
        "percent": "{:.1%}".format,
        "diagram": diagram_html,
        "file_name": safe_file_name,
        "csv_address": lambda table: "data:text/csv;base64," + base64.b64encode(to_csv(table)).decode(),
        "plot": lambda curve: (
            curve.figure.update_layout(template="none").to_plotly_json()
            | {"config": plot_config(curve.title)}
        ),
    }
    return environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))


def _settings(experiment: Experiment) -> dict[str, str]:
    def plain(value: object) -> str:
        if isinstance(value, Mapping):
            return ", ".join(f"{name}: {plain(inner)}" for name, inner in value.items())
        return "; ".join(map(plain, value)) if isinstance(value, list | tuple) else str(value)

    return {name: plain(value) for name, value in experiment.settings.listed().items() if value is not None}


def _confusion(experiment: Experiment, model: str) -> Curve:
    table = experiment.scores[model].confusion
    explanation = "Each row is a true class. Trees off the diagonal were given the wrong class."
    return Curve(
        f"Confusion matrix of {CLASSIFIERS[model].title}", explanation, confusion_figure(table), table
    )


def _curves(study: Study) -> list[Curve]:
    experiment = study.experiment
    if study.sweep is not None:
        return sweep_curves(study.sweep, study.classes, experiment.settings.common_L)
    if experiment.fragments.empty or experiment.settings.splits > 1:
        return []
    return [plain_norm_curve(_heaviest_first(experiment))]


def _heaviest_first(experiment: Experiment) -> pd.DataFrame:
    """The norm that each class's heaviest 1, 2, 4 ... fragments retain, which needs no sweep."""
    rows = []
    for label, weights in experiment.fragments.groupby("class", sort=False)["weight"]:
        held = (weights**2).sort_values(ascending=False).cumsum().to_numpy()
        counts = sorted({*(2**power for power in range(len(held).bit_length())), len(held)})
        share = experiment.retained_norm[label]
        rows += [(label, count, share * (held[count - 1] / held[-1]) ** 0.5) for count in counts]
    return pd.DataFrame(rows, columns=["class", "fragments", "retained_norm"])


def _class_section(study: Study, evidence: Evidence, label: str) -> dict[str, Any]:
    rankings = {side: evidence.ranking(label, RankingOptions(against=side == "against")) for side in _SHOWN}
    tables = {
        side: with_annotations(ranking.table.head(_SHOWN[side]), study.notes)
        for side, ranking in rankings.items()
    }
    return {
        "label": label,
        "mined": int((study.experiment.fragments["class"] == label).sum()),
        "hidden": sum(ranking.hidden for ranking in rankings.values()),
        "notes": list(dict.fromkeys(note for ranking in rankings.values() for note in ranking.notes)),
        "sides": {
            side: [_entry(evidence, row) for row in table.to_dict("records")]
            for side, table in tables.items()
        },
        "table": published(pd.concat(tables.values(), ignore_index=True)).drop(columns="folded"),
    }


def _entry(evidence: Evidence, row: dict[str, Any]) -> dict[str, Any]:
    """A fragment against a class is illustrated from the other classes."""
    experiment = evidence.experiment
    classes = [label for label in experiment.outcome.names if (label == row["class"]) == (row["weight"] > 0)]
    matches = evidence.concordance(row["feature"], classes).across_documents()
    example = None
    if len(matches) and row["weight"] > 0:
        match = matches.match(0)
        highlight: dict[int, Highlight] = dict.fromkeys(match.nodes, "match")
        example = tree_diagram(
            match.tree, match.context, highlight=highlight, has_words=experiment.bank.has_words
        )
    return row | {
        "diagram": study_diagram(evidence, row["feature"], row["words"]),
        "source": evidence.source(row["feature"].term),
        "others": other_fillers(row["fillers"], _FILLERS),
        "lines": matches.lines(0, _EXAMPLES).to_dict("records"),
        "tree_diagram": example,
    }


def _annotated(study: Study) -> list[dict[str, Any]]:
    """Every starred or noted fragment, also one that was found at another L."""
    return [
        {
            "class": label,
            "starred": starred,
            "note": note,
            "diagram": study_diagram(study.evidence, feature),
        }
        for (label, feature), (starred, note) in study.notes.items()
        if starred or note
    ]
