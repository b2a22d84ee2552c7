"""Whether the server is personal or shared, and what it allows each visitor."""

import os
from dataclasses import dataclass

from tkcore.common.errors import InputError
from tkcore.common.units import MEGABYTE

SHARED_VARIABLE = "TKCORE_SHARED"
NO_TOKEN_VARIABLE = "TKCORE_NO_TOKEN"
# Each limit's environment variable, then its default on a personal and on a shared server.
_LIMITS = {
    "running_jobs": ("TKCORE_RUNNING_JOBS", 2, 2),
    "visitor_jobs": ("TKCORE_VISITOR_JOBS", None, 2),
    "upload_megabytes": ("TKCORE_UPLOAD_MB", 2000, 50),
    "storage_megabytes": ("TKCORE_STORAGE_MB", None, 500),
}


@dataclass(frozen=True)
class ServerMode:
    """`running_jobs` counts the whole server's; the other limits are for one visitor. None is no limit."""

    shared: bool
    running_jobs: int
    visitor_jobs: int | None
    upload_megabytes: int
    storage_megabytes: int | None
    needs_token: bool = False

    @classmethod
    def from_environment(cls) -> "ServerMode":
        # Anything but a clear "no" means shared, so that a typing slip does not expose the server's files.
        shared = os.environ.get(SHARED_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")
        limits = {
            name: _whole_number(variable) or (when_shared if shared else when_personal)
            for name, (variable, when_personal, when_shared) in _LIMITS.items()
        }
        needs_token = shared and os.environ.get(NO_TOKEN_VARIABLE) != "1"
        return cls(shared, needs_token=needs_token, **limits)  # type: ignore[arg-type]

    def check_upload(self, size: int) -> None:
        """Refuse files that together hold more than the limit, which the browser applies to each alone."""
        if size > self.upload_megabytes * MEGABYTE:
            raise InputError(
                f"This upload holds {size / MEGABYTE:,.1f} MB, and this server takes up to"
                f" {self.upload_megabytes:,} MB at a time. Use fewer files, or zip them."
            )


def _whole_number(variable: str) -> int | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"{variable} must be a whole number of at least 1, not {text!r}")
    return int(text)
