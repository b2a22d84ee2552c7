"""Recognise the sample, so that results from it always come with its warning."""

from pathlib import PurePosixPath

from tkcore.common.locations import SAMPLE
from tkcore.reading.treebank import Treebank

SAMPLE_NOTE = (
    "The sample is model-written and model-labelled. It is for trying things out: its scores and "
    "fragments are no evidence about real language."
)
_SENTENCES_CHECKED = 20


def is_sample(bank: Treebank) -> bool:
    """By its sentences as well as its file's name, which a user's own file may share."""
    contexts = bank.contexts[:_SENTENCES_CHECKED]
    if not contexts or PurePosixPath(contexts[0].file).name != SAMPLE.name:
        return False
    text = SAMPLE.read_text(encoding="utf-8")
    return sum(f"\t{' '.join(context.words)}\t" in text for context in contexts) > len(contexts) / 2
