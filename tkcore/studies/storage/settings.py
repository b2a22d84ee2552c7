"""A model's settings and how it was evaluated, as plain JSON, and back."""

from functools import partial

from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings
from tkcore.studies.storage.schema import dump, load

dump_settings, load_settings = partial(dump, kind=Settings), partial(load, kind=Settings)
dump_evaluation, load_evaluation = partial(dump, kind=Evaluation), partial(load, kind=Evaluation)
