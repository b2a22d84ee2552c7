"""The one way from a corpus to a treebank: filter the sentences, find the task's sites, label and select."""

from collections import Counter
from collections.abc import Sequence

from tkcore.common.progress import Progress
from tkcore.formats.corpus import CorpusData
from tkcore.labels.documents import files_are_documents, named_documents, short_names
from tkcore.labels.filters import apply_filters
from tkcore.labels.metadata import Metadata
from tkcore.labels.root import hide_label
from tkcore.reading.options import ReadOptions
from tkcore.reading.resolving import described
from tkcore.reading.selection import Selection, select
from tkcore.reading.treebank import Treebank
from tkcore.tasks.cutter import Cutter, Site
from tkcore.tasks.options import SWITCHES
from tkcore.tasks.registry import TASKS, VARIANTS
from tkcore.tasks.sentences import show_whole
from tkcore.trees.tree import Tree

# Fewer files are likely to be a corpus's training and test parts, and not one text each.
_FILES_OF_TEXTS = 10


def assemble(
    corpus: CorpusData, options: ReadOptions, progress: Progress | None = None, *, check_names: bool = False
) -> Treebank:
    """The examples under resolved options. There may be none.

    `check_names` refuses class edits that name no class. It is for training data: other files may lack one.
    """
    progress, task = progress or Progress(), TASKS[options.task]
    metadata = described(corpus.sentences, options)
    kept, filter_notes = apply_filters(metadata, options.where)
    sentences = [metadata.sentences[row] for row in kept]
    cutter = Cutter(corpus, options.sources[0], options.view, progress.muted())
    finding_share = 0.9 if task.cuts else 0.1
    sites = list(task.sites(progress.part(0, finding_share).track(sentences), cutter, options.task_options))

    row_of = {id(metadata.sentences[row]): row for row in kept}
    rows = [row_of[id(site.sentence)] for site in sites]
    values = _label_values(sites, rows, metadata, options)
    if check_names and values is not None:
        every_value = metadata.values(options.label) if options.label else values
        options.classes.check_names(options.classes.binned(set(every_value)).values())
    by_sentence = named_documents(metadata, options.document)
    documents = [by_sentence[row] for row in rows]
    selection = select([site.sentence for site in sites], values, documents, options)
    cutter.skipped += selection.skipped

    bank = _gather(sites, selection, documents, cutter, options, progress.part(finding_share, 1))
    background = task.background({site.label for site in sites})
    bank.background = background and options.classes.final_name(background)
    bank.skipped = [*corpus.skipped, *cutter.skipped]
    bank.markup = corpus.markup
    bank.warnings = [*corpus.warnings, *filter_notes, *cutter.notes(), *selection.warnings]
    bank.warnings += _undocumented_note(metadata, kept, options.document) + _idle_switches_note(options)
    return bank


def _label_values(
    sites: Sequence[Site], rows: Sequence[int], metadata: Metadata, options: ReadOptions
) -> list[str] | None:
    if not options.labelled:
        return None
    if options.label is not None:
        column = metadata.values(options.label)
        return [column[row] for row in rows]
    return [site.label for site in sites] if any(site.label for site in sites) else None


def _gather(
    sites: Sequence[Site],
    selection: Selection,
    documents: Sequence[str],
    cutter: Cutter,
    options: ReadOptions,
    progress: Progress,
) -> Treebank:
    """The selected sites as columns."""
    shown = [
        sites[position].shown
        or show_whole(hide_label(sites[position].sentence, options.labelled_nodes), cutter)
        for position in progress.track(selection.positions)
    ]
    visible = [number for number, each in enumerate(shown) if each]
    positions = [selection.positions[number] for number in visible]
    chosen = [sites[position] for position in positions]
    labels = [selection.labels[number] for number in visible] if selection.labels else None
    short = short_names(cutter.source_of)
    sentences = {id(site.sentence): site.sentence for site in chosen}
    rows = {identity: row for row, identity in enumerate(sentences)}
    return Treebank(
        trees=[each.tree for each in shown if each],
        labels=labels,
        groups=_groups(chosen, [documents[position] for position in positions], labels, short, options),
        ids=_ids(chosen, short),
        contexts=[each.context for each in shown if each],
        sentence_rows=[rows[id(site.sentence)] for site in chosen],
        sentences=list(sentences.values()),
        units=[site.unit or "" for site in chosen] if TASKS[options.task].cuts else None,
        other_trees=[_other_trees(site, cutter, options) for site in chosen] if options.sources[1:] else None,
        vectors=[site.vector or {} for site in chosen] if any(site.vector for site in chosen) else None,
        source_names=tuple(source.name for source in options.sources),
        kind=options.sources[0].kind,
        has_words=options.view.words != "none",
        options=options,
    )


def _other_trees(site: Site, cutter: Cutter, options: ReadOptions) -> tuple[Tree | None, ...]:
    sentence = hide_label(site.sentence, options.labelled_nodes)
    views = (cutter.viewer.show(sentence, source) for source in options.sources[1:])
    return tuple(viewed.tree if viewed else None for viewed in views)


def _groups(
    sites: Sequence[Site],
    documents: list[str],
    labels: list[str] | None,
    short: dict[str, str],
    options: ReadOptions,
) -> list[str] | None:
    """An example without a document is filed under its sentence if it was cut from one, or else its file."""
    stand_ins = [site.unit or short[site.sentence.file] for site in sites]
    if any(documents):
        return [document or other for document, other in zip(documents, stand_ins, strict=True)]
    files = [short[site.sentence.file] for site in sites]
    if options.task == VARIANTS and len(short) >= _FILES_OF_TEXTS:
        return files
    is_cut = any(site.unit for site in sites)
    if options.numeric and labels and len(set(zip(files, labels, strict=True))) == len(set(files)) > 1:
        return files  # Each file has one number, as a text has its year.
    return stand_ins if not is_cut and files_are_documents(stand_ins, labels) else None


def _ids(sites: Sequence[Site], short: dict[str, str]) -> list[str]:
    """An example without a name gets its file and line, and a number if it is not the first there."""
    seen: Counter[str] = Counter()

    def place(site: Site) -> str:
        name = f"{short[site.sentence.file]}:{site.sentence.line}"
        seen[name] += 1
        return name if seen[name] == 1 else f"{name}.{seen[name]}"

    return [site.name or place(site) for site in sites]


def _undocumented_note(metadata: Metadata, kept: Sequence[int], key: str | None) -> list[str]:
    if key is None:
        return []
    column = metadata.values(key)
    missing = sum(not column[row] for row in kept)
    note = f"{missing:,} sentences have no value for {key}, so their own document or file stands in for it."
    return [note] if missing else []


def _idle_switches_note(options: ReadOptions) -> list[str]:
    unknown = [switch for switch in SWITCHES if switch not in TASKS[options.task].switches]
    idle = [switch.name.replace("_", " ") for switch in unknown if getattr(options.task_options, switch.name)]
    return [f"These choices do not apply to {options.task}: {', '.join(idle)}."] if idle else []
