"""What makes a text unfit to parse: another language, or no ends to its sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from tkcore.common.errors import InputError, Skipped
from tkcore.formats.reader import InputFile, RawText
from tkcore.formats.text.parser.languages import LANGUAGES
from tkcore.formats.text.prose import count_words

_SAMPLE_CHARACTERS, _FEWEST_LETTERS = 1500, 40
_SURE, _RULED_OUT = 0.9, 0.001
# What the identifier may call a text that a language's model suits.
_ALSO_CALLED = {
    "en": ("pcm",),
    "hr": ("bs", "sr"),
    "nb": ("no", "nn"),
    "zh": ("wuu", "yue"),
}
_NO_LANGUAGE = "zxx"
_END = re.compile(r"[.?!…。？！؟।;](?!\w)|[。？！]")
# Words between two sentence ends, on average. Academic prose has about 25.
_LONGEST_SENTENCES = 100
_MAX_CHARACTERS = 100_000


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _chances(texts: Sequence[RawText]) -> Counter[str]:
    """Of each language, from the middle of the texts, since a title or an abstract may be in another."""
    whole = " ".join(passage.text for text in texts for passage in text.passages)
    sample = whole[max(0, (len(whole) - _SAMPLE_CHARACTERS) // 2) :][:_SAMPLE_CHARACTERS]
    if sum(map(str.isalpha, sample)) < _FEWEST_LETTERS:
        return Counter()
    chances = Counter(dict(_identifier().rank(sample)))
    for code, others in _ALSO_CALLED.items():
        chances[code] += sum(chances.pop(other, 0) for other in others)
    del chances[_NO_LANGUAGE]
    return chances


def likeliest_language(files: Sequence[InputFile]) -> str | None:
    """The code of the language that most of the files seem to be in."""
    votes = Counter(
        code for file in files[:: len(files) // 50 + 1] for code, _ in _chances(file.texts).most_common(1)
    )
    return max(votes, key=votes.__getitem__, default=None)


def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").languages.get(code, code))


def set_aside_unfit(files: Sequence[InputFile], language: str, *, insists: bool) -> None:
    """Leave only the fit `texts` in each file, and list the others.

    A user who `insists` may use the model for a related language, which most of the texts are then in.
    """
    found = [_other_languages(file.texts, language) for file in files]
    usual = Counter(code for own in found for code in own).most_common(1)[0][0] if any(found) else None
    for file, codes in zip(files, found, strict=True):
        fit = []
        for text, code in zip(file.texts, codes, strict=True):
            try:
                _check_length(text)
                if code and insists and code == usual:
                    file.warn(f"it seems to be in {language_name(code)}, which this model is not made for.")
                elif code:
                    raise _in_another_language(code, language)
                _check_sentence_ends(file, text)
                fit.append(text)
            except InputError as error:
                if text.is_whole_file:
                    file.skip(text.sentence.line, error)
                else:
                    reason = f"{text.place}: {error.reason}" if text.place else error.reason
                    file.set_aside.append(Skipped(file.name, text.sentence.line, reason))
        file.texts = fit


def _other_languages(texts: Sequence[RawText], language: str) -> list[str | None]:
    """For each text, the language that it is surely in instead. The shortest are judged together."""

    def other(chances: Counter[str]) -> str | None:
        best = max(chances, key=chances.__getitem__, default=language)
        return best if chances[best] > _SURE and chances[language] < _RULED_OUT else None

    if language not in LANGUAGES or any(text.kind != "running" for text in texts):
        return [None] * len(texts)
    each = [_chances([text]) for text in texts]
    short = other(_chances([text for text, chances in zip(texts, each, strict=True) if not chances]))
    return [other(chances) if chances else short for chances in each]


def _in_another_language(code: str, language: str) -> InputError:
    advice = "choose that language" if code in LANGUAGES else "use a parser for it, such as UDPipe or Stanza"
    return InputError(
        f"the text seems to be in {language_name(code)}, and not in {language_name(language)}. "
        f"To parse it, {advice}"
    )


def _check_length(text: RawText) -> None:
    if not text.passages:
        raise InputError("the text is empty")
    if max(len(passage.text) for passage in text.passages) > _MAX_CHARACTERS:
        raise InputError(
            f"it has no sentence ends for more than {_MAX_CHARACTERS:,} characters; cut it into paragraphs"
        )


def _check_sentence_ends(file: InputFile, text: RawText) -> None:
    if text.kind != "running":
        return
    ends = [len(_END.findall(passage.text)) for passage in text.passages]
    words = sum(count_words(passage.text) for passage in text.passages)
    if words > _LONGEST_SENTENCES * sum(max(count, 1) for count in ends):
        raise InputError(
            f"the text has {'hardly any' if any(ends) else 'no'} sentence ends in its {words:,} words. "
            "Punctuate it, or put each sentence on a line of its own"
        )
    if text.is_whole_file and not any(ends):
        file.warn("it has no sentence ends, so sentences were guessed from the lines and the words.")
