"""How the files were read, as plain JSON, and back."""

from functools import partial

from tkcore.reading.options import ReadOptions
from tkcore.studies.storage.schema import dump, load

dump_options, load_options = partial(dump, kind=ReadOptions), partial(load, kind=ReadOptions)
