"""What `forking.py` loads once for its processes. Not `app`, which reads the environment on import."""

import gc
from importlib import import_module
from pkgutil import walk_packages

import tests.conftest  # noqa: F401
from pages import widgets
from tkcore.studies.warmup import warm_up

for module in walk_packages(widgets.__path__, f"{widgets.__name__}."):
    import_module(module.name)
import_module("streamlit.web.cli")
import_module("pydantic.type_adapter")
warm_up()
gc.freeze()
