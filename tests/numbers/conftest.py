from tests.cli.conftest import command
from tests.pages.conftest import fresh_server

__all__ = ["command", "fresh_server"]
