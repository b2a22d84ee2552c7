"""What a view does to a single tag or relation."""

from tkcore.trees.brackets import safe_label
from tkcore.views.coarse import coarse_relation, coarse_tag
from tkcore.views.replacements import TAG
from tkcore.views.view import View


def shown_tag(tag: str, view: View) -> str:
    return _replaced(tag, coarse_tag(tag, view.tagsets or ()) if view.coarse_tags else tag, view)


def shown_relation(relation: str, view: View) -> str:
    return _replaced(relation, coarse_relation(relation) if view.coarse_tags else relation, view)


def _replaced(fine: str, merged: str, view: View) -> str:
    """A row may name the fine label, and so keep it from being merged, or the merged one."""
    table = view.replacements
    own = table and (table.replaced(TAG, fine) or table.replaced(TAG, merged))
    return safe_label(own or merged)
