"""How the files were read, as plain JSON, and back."""

from collections.abc import Mapping
from typing import Any

from tkcore.labels.classes import ClassEdits
from tkcore.labels.filters import Filter
from tkcore.labels.table import LabelTable
from tkcore.reading.options import ReadOptions
from tkcore.tasks.options import TaskOptions, Variant
from tkcore.trees.tree_sources import TreeSource
from tkcore.views.replacements import Replacement, ReplacementTable
from tkcore.views.view import View

Json = dict[str, Any]


def dump_options(options: ReadOptions) -> Json:
    table, task = options.label_table, options.task_options
    return {
        "label": options.label,
        "numeric": options.numeric,
        "document": options.document,
        "where": [
            {"key": each.key, "values": list(each.values), "low": each.low, "high": each.high}
            for each in options.where
        ],
        "tree": list(options.source_names),
        "view": _dump_view(options.view),
        "task": options.task,
        "task_options": {
            "adjuncts": task.adjuncts,
            "flat_features": task.flat_features,
            "nearby_candidates": task.nearby_candidates,
            "variants": [{"name": each.name, "query": each.query} for each in task.variants],
            "surrounding_clause": task.surrounding_clause,
        },
        "classes": _dump_classes(options.classes),
        "label_table": table and {"name": table.name, "columns": table.columns, "ids_of": table.ids_of},
        "max_per_document": options.max_per_document,
        "encoding": options.encoding,
        "format": options.format,
        "text_column": options.text_column,
        "parse": options.parse,
        "sources": [{"name": source.name, "written": source.written} for source in options.sources],
        "separators": dict(options.separators),
        "labelled_nodes": options.labelled_nodes,
        "labelled": options.labelled,
    }


def load_options(data: Mapping[str, Any]) -> ReadOptions:
    table, task = data["label_table"], data["task_options"]
    return ReadOptions(
        label=data["label"],
        numeric=data["numeric"],
        document=data["document"],
        where=tuple(
            Filter(each["key"], tuple(each["values"]), each["low"], each["high"]) for each in data["where"]
        ),
        source_names=tuple(data["tree"]),
        view=_load_view(data["view"]),
        task=data["task"],
        task_options=TaskOptions(
            task["adjuncts"],
            task["flat_features"],
            task["nearby_candidates"],
            tuple(Variant(str(each["name"]), str(each["query"])) for each in task["variants"]),
            task["surrounding_clause"],
        ),
        classes=_load_classes(data["classes"]),
        label_table=table and LabelTable(table["name"], table["columns"], table["ids_of"]),
        max_per_document=data["max_per_document"],
        encoding=data["encoding"],
        format=data["format"],
        text_column=data["text_column"],
        parse=data["parse"],
        sources=tuple(TreeSource(source["name"], source["written"]) for source in data["sources"]),
        separators=dict(data["separators"]),
        labelled_nodes=data["labelled_nodes"],
        labelled=data["labelled"],
    )


def _dump_view(view: View) -> Json:
    table = view.replacements
    return {
        "words": view.words,
        "lemma": view.lemma,
        "punctuation": view.punctuation,
        "structure": view.structure,
        "tags": view.tags,
        "features": list(view.features),
        "function_tags": view.function_tags,
        "indices": view.indices,
        "empty_elements": view.empty_elements,
        "split_lemmas": view.split_lemmas,
        "tagsets": None if view.tagsets is None else list(view.tagsets),
        "function_words": list(view.function_words),
        "separators": view.separators,
        "annotated_tags": view.annotated_tags,
        "starred_empty": view.starred_empty,
        "coarse_tags": view.coarse_tags,
        "endings": list(view.endings),
        "replacements": table and {"name": table.name, "rows": [row._asdict() for row in table.rows]},
    }


def _load_view(data: Mapping[str, Any]) -> View:
    table = data["replacements"]
    return View(
        words=data["words"],
        lemma=data["lemma"],
        punctuation=data["punctuation"],
        structure=data["structure"],
        tags=data["tags"],
        features=tuple(data["features"]),
        function_tags=data["function_tags"],
        indices=data["indices"],
        empty_elements=data["empty_elements"],
        split_lemmas=data["split_lemmas"],
        tagsets=None if data["tagsets"] is None else tuple(data["tagsets"]),
        function_words=tuple(data["function_words"]),
        separators=data["separators"],
        annotated_tags=data["annotated_tags"],
        starred_empty=data["starred_empty"],
        coarse_tags=data["coarse_tags"],
        endings=tuple(data["endings"]),
        replacements=table
        and ReplacementTable(table["name"], tuple(Replacement(**row) for row in table["rows"])),
    )


def _dump_classes(edits: ClassEdits) -> Json:
    return {
        "bins": list(edits.bins),
        "bin_width": edits.bin_width,
        "rename": dict(edits.rename),
        "keep": list(edits.keep),
        "drop": list(edits.drop),
        "whole": edits.whole,
        "mostly_plain": edits.mostly_plain,
    }


def _load_classes(data: Mapping[str, Any]) -> ClassEdits:
    return ClassEdits(
        bins=tuple(data["bins"]),
        bin_width=data["bin_width"],
        rename=dict(data["rename"]),
        keep=tuple(data["keep"]),
        drop=tuple(data["drop"]),
        whole=data["whole"],
        mostly_plain=data["mostly_plain"],
    )
