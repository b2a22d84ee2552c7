"""Put the dashboard inside the package in a wheel, where `tkcore.common.locations` looks for it.

A hook, because a `force-include` table would also copy these files into an editable install.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_DASHBOARD = ("app.py", "pages", "assets", "data", ".streamlit/config.toml")


class DashboardHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"].update({name: f"tkcore/dashboard/{name}" for name in _DASHBOARD})
