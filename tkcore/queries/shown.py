"""What the writers need to know of the view through which a fragment was found."""

from typing import Protocol

MASK = "_"


class Shown(Protocol):
    """The fields of `tkcore.views.view.View` that change how a tree is spelt."""

    @property
    def words(self) -> str: ...
    @property
    def lemma(self) -> bool: ...
    @property
    def split_lemmas(self) -> bool | None: ...
    @property
    def punctuation(self) -> bool: ...
    @property
    def function_tags(self) -> bool: ...
    @property
    def indices(self) -> bool: ...
    @property
    def empty_elements(self) -> bool: ...
    @property
    def structure(self) -> str | None: ...
    @property
    def tags(self) -> str | None: ...
    @property
    def features(self) -> tuple[str, ...]: ...


class AsAnnotated:
    """The view that changes nothing."""

    words = "all"
    lemma = False
    split_lemmas = False
    punctuation = True
    function_tags = True
    indices = True
    empty_elements = True
    structure = None
    tags = None
    features = ()
