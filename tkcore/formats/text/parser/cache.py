"""Keep each passage's parse on disk, so that nothing is parsed twice."""

import hashlib
import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tkcore.common.locations import home, is_shared
from tkcore.common.units import MEGABYTE

# Enough for about 50 million words.
USUAL_MEGABYTES = 2000
FILE_NAME = "parses.sqlite"
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_time ON uses (time);
"""
_SIZE = (
    "SELECT (page_count - freelist_count) * page_size "
    "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)
_OLDEST = "SELECT key FROM uses ORDER BY time, key LIMIT 20"


def key_of(*parts: str) -> bytes:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).digest()[:16]


@dataclass(frozen=True)
class ParseCache:
    """A file of parses that only its owner can read. Above `megabytes`, those unused for longest go.

    Parsing never fails for its sake: a damaged file is started anew, and a full disk keeps nothing.
    """

    path: Path
    megabytes: float = USUAL_MEGABYTES

    @classmethod
    def usual(cls) -> "ParseCache | None":
        """A shared server has none in common, which would tell one visitor what another has uploaded."""
        return None if is_shared() else cls(home() / FILE_NAME)

    def look_up(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._forgiving(), closing(self._connect()) as database, database:
            for key in keys:
                found.update(database.execute("SELECT key, parse FROM parses WHERE key = ?", [key]))
            _mark_used(database, found)
        return found

    def keep(self, parses: Mapping[bytes, bytes]) -> None:
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", parses.items())
            _mark_used(database, parses)
            while database.execute(_SIZE).fetchone()[0] > self.megabytes * MEGABYTE:
                database.execute(f"DELETE FROM parses WHERE key IN ({_OLDEST})")
                if not database.execute(f"DELETE FROM uses WHERE key IN ({_OLDEST})").rowcount:
                    break

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        database = sqlite3.connect(self.path, timeout=30)
        try:
            return database.executescript(_SCHEMA).connection
        except sqlite3.Error:
            database.close()
            raise

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            logging.getLogger(__name__).warning("Parses cannot be kept in %s: %s", self.path, error)
        except sqlite3.DatabaseError:
            self.path.unlink(missing_ok=True)


def _mark_used(database: sqlite3.Connection, keys: Iterable[bytes]) -> None:
    now = time.time()
    database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?)", ((key, now) for key in keys))
