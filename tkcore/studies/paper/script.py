"""The lines of Python that repeat a user's checks and codes, and remake all that is starred."""

from pprint import pformat
from typing import TYPE_CHECKING

from tkcore.analysis.checking.sheet import ByQueries, FromPart, Rule, Selection
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query
from tkcore.studies.paper.wording import workable
from tkcore.studies.work import Exhibit

if TYPE_CHECKING:
    from tkcore.studies.study import Study

_FOLDER = "remade"
_SAVE = f'''
def save(result, name, *formats, **options):
    for each in formats:
        tkcore.export(result, f"{_FOLDER}/{{name}}.{{each}}", overwrite=True, **options)

'''


def checking_steps(study: "Study") -> list[str]:
    """The marks and codes are written out, so that the script needs only the corpus."""
    steps: list[str] = []
    for sheet in study.work.sheets:
        about = _about(study, Selection(sheet.pattern))
        steps += (
            f"study = study.with_coding({', '.join([*_rule(study, each), *about])})" for each in sheet.rules
        )
        ids = set(study.hits(sheet.pattern).ids)
        for name, cells in sheet.cells.items():
            if rows := [(id, text) for id, text in cells.items() if id in ids]:
                steps.append(f"cells = {pformat(rows, width=110, compact=True, indent=4)}")
                table = f"[{{'id': id, {name!r}: value}} for id, value in cells]"
                steps.append(f"study = study.with_codes({', '.join([table, *about])})")
    return steps


def remaking_steps(study: "Study") -> list[str]:
    steps = []
    starred = [each for each in study.work.remarks if each.starred]
    for number, remark in enumerate(starred, 1):
        name, rival = f"starred-{number}", study.work.remark(("", remark.pattern)).rival
        steps.append(f"pattern = {_pattern(study, remark.pattern)}")
        steps.append(f"study = study.with_note({remark.label!r}, pattern, {remark.note!r}, starred=True)")
        steps.append(f"save(study.concordance(pattern), '{name}-matches', 'csv')")
        steps += [f"save(study.statistics(pattern), '{name}-rates', 'csv')"] * bool(study.classes)
        steps += [f"save(study.diagram(pattern), '{name}', 'pdf', 'tex')"] * (
            not isinstance(remark.pattern, Query)
        )
        if study.analysis.trends.scales and len(study.analysis.matches(remark.pattern)):
            against = f", rival={_pattern(study, rival)}" if rival else ""
            steps.append(f"save(study.trend(pattern{against}), '{name}-curve', 'pdf', 'csv')")
    for name, exhibit in workable(study):
        steps += _remade(study, name, exhibit)
    return [_SAVE, *steps] if steps else []


def _remade(study: "Study", name: str, exhibit: Exhibit) -> list[str]:
    about = _about(study, exhibit.selection)
    if exhibit.kind == "table":
        call = f"study.counts({', '.join([repr(list(exhibit.by)), *about])})"
        return [f"save({call}, {name!r}, 'docx', 'tex', 'csv')"]
    if exhibit.kind == "curve":
        arguments = (
            f"{exhibit.over!r}, {next(iter(exhibit.by), None)!r}"
            + f", variant={exhibit.variant!r}" * bool(exhibit.variant)
        )
        return [f"save(study.hits({', '.join(about)}).trend({arguments}), {name!r}, 'pdf', 'csv')"]
    return [
        f"fit = study.regression({', '.join([repr(exhibit.formula), *about, 'random=False'])})",
        "print(fit.summary)",
        f"save(fit, {name!r}, 'docx', 'tex', 'csv', 'pdf')",
        "for number, predictor in enumerate(fit.predictors, 1):",
        f"    save(fit, f'{name}-predicted-{{number}}', 'pdf', 'csv', predictor=predictor)",
    ]


def _rule(study: "Study", rule: Rule) -> list[str]:
    if isinstance(rule, ByQueries):
        return [repr(rule.name), repr(list(rule.cases)), repr(rule.otherwise)]
    if isinstance(rule, FromPart):
        return [repr(rule.name), f"part={rule.part!r}", f"feature={rule.feature!r}"]
    return [repr(rule.name), f"finding={_pattern(study, rule.pattern)}"]


def _about(study: "Study", selection: Selection) -> list[str]:
    named = {"query": selection.pattern, "scope" if selection.is_scope else "rival": selection.rival}
    return [f"{name}={_pattern(study, each)}" for name, each in named.items() if each]


def _pattern(study: "Study", pattern: Pattern) -> str:
    if isinstance(pattern, Query):
        return f"tkcore.Query({pattern.text!r})"
    text, tree = study.analysis.notation.name(pattern)
    if study.pattern(text, tree, gapped=False) == pattern:
        return f"study.pattern({text!r}, {tree}, gapped=False)"
    return f"study.pattern{study.notation.name(pattern)!r}"  # Only the model knows how its fragment matches.
