"""The DuckDB file, shared safely between threads."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import duckdb
from pydantic_core import from_json, to_json

from core.records.base import Json, Record
from core.records.errors import Invalid, RehearsalError
from core.store.migrate import applied_migrations, copy_database, migrate, quoted

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R", bound=Record)

_HEADER_BYTES = 3 * 4096
_OPTIONS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
}


class StorageFailed(RehearsalError):
    """The disk is full, or the file cannot be used."""


class Database:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.edits = 0
        """Counts every transaction but those in which a run adds its rows."""
        self._writing = threading.RLock()
        self._thread = threading.local()
        self._cursors = 0
        self._cursors_changed = threading.Condition()
        self._draining = False
        self._closed = False
        self._column_types: dict[str, str] = {}
        self._connection = self._connect()

    def close(self) -> None:
        with self._writing:
            self._closed = True
            self._disconnect()

    @contextmanager
    def transaction(self, *, is_edit: bool = True) -> Iterator[None]:
        """All or nothing, and one at a time. Whatever this thread reads or writes inside takes part."""
        if self.in_transaction:
            yield
            return
        with self._writing, self._cursor() as cursor:
            cursor.begin()
            self._thread.cursor = cursor
            try:
                yield
                cursor.commit()
            finally:
                self._thread.cursor = None
                self.edits += is_edit

    @property
    def in_transaction(self) -> bool:
        return getattr(self._thread, "cursor", None) is not None

    def execute(self, sql: str, *parameters: object) -> None:
        with self.transaction():
            self.rows(sql, *parameters)

    def insert(self, table: str, rows: Sequence[Record | Mapping[str, object]]) -> None:
        """Fields go to the columns of the same name. One JSON text crosses far faster than many values."""
        if not rows:
            return
        if table not in self._column_types:
            types = {row["column_name"]: row["column_type"] for row in self.rows(f"DESCRIBE {table}")}
            self._column_types[table] = to_json([types]).decode()
        self.execute(
            f"INSERT INTO {table} SELECT unnest(row) FROM (SELECT unnest(from_json(?, ?)) AS row)",
            to_json(rows, inf_nan_mode="null").decode(),
            self._column_types[table],
        )

    def rows(self, sql: str, *parameters: object) -> list[Json]:
        """JSON columns come back parsed, and times in UTC. Pass a long list as `among(values)`."""
        with self._cursor() as cursor:
            cursor.execute(sql, [_naive(value) if isinstance(value, datetime) else value for value in parameters])
            columns = [(name, str(kind)) for name, kind, *_ in cursor.description]
            rows = [dict(zip(dict(columns), values, strict=True)) for values in cursor.fetchall()]
        for name, kind in columns:
            if read := _READERS.get(kind):
                for row in rows:
                    row[name] = row[name] and read(row[name])
        return rows

    def records(self, shape: type[R], sql: str, *parameters: object) -> list[R]:
        return [shape.model_validate(row) for row in self.rows(sql, *parameters)]

    def record(self, shape: type[R], sql: str, *parameters: object) -> R | None:
        return next(iter(self.records(shape, sql, *parameters)), None)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next((value for row in self.rows(sql, *parameters) for value in row.values()), None)

    def copy_to(self, target: Path) -> None:
        with self._writing, self._cursor() as cursor:
            copy_database(cursor, target)

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        if cursor := getattr(self._thread, "cursor", None):
            yield cursor
            return
        connection = self._connection
        try:
            # Threads that share a cursor get each other's rows.
            with self._counted(), connection.cursor() as cursor:
                yield cursor
        except (duckdb.IOException, duckdb.TransactionException) as error:
            raise _storage_failed(error) from error
        except (duckdb.FatalException, duckdb.ConnectionException) as error:
            self._reconnect(connection)
            raise StorageFailed("Rehearsal is shutting down.") if self._closed else _storage_failed(error) from error

    @contextmanager
    def _counted(self) -> Iterator[None]:
        with self._cursors_changed:
            self._cursors_changed.wait_for(lambda: not self._draining)
            self._cursors += 1
        try:
            yield
        finally:
            with self._cursors_changed:
                self._cursors -= 1
                self._cursors_changed.notify_all()

    def _disconnect(self) -> None:
        """DuckDB refuses to close while another thread reads, so new reads wait for those under way."""
        with self._cursors_changed:
            self._draining = True
            try:
                self._cursors_changed.wait_for(lambda: not self._cursors)
                self._connection.close()
            finally:
                self._draining = False
                self._cursors_changed.notify_all()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        try:
            # A crash while it was being created leaves a file that holds nothing, and that DuckDB refuses.
            if self.file.exists() and self.file.stat().st_size < _HEADER_BYTES:
                self.file.unlink()
            connection = duckdb.connect(self.file, config=_OPTIONS)
            try:
                self.file.chmod(0o600)
                migrate(connection, self.file)
            except BaseException:
                connection.close()
                raise
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise _storage_failed(error) from error
        return connection

    def _reconnect(self, broken: duckdb.DuckDBPyConnection) -> None:
        """After a failed checkpoint, DuckDB refuses everything until the file is opened again."""
        with self._writing:
            if self._connection is broken and not self._closed:
                self._disconnect()
                self._connection = self._connect()


def until_edited(read: Callable[Concatenate[Database, P], T]) -> Callable[Concatenate[Database, P], T]:
    """Keeps what `read` returns until the next edit. It must be immutable, and not depend on a run's new rows."""

    def read_after(_edits: int, db: Database, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return read(db, *args, **kwargs)

    kept: Callable[..., T] = lru_cache(maxsize=32)(read_after)

    @wraps(read)
    def remembering(db: Database, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return read(db, *args, **kwargs) if db.in_transaction else kept(db.edits, db, *args, **kwargs)

    return remembering


def read_backup(file: Path, copy_to: Path | None = None) -> None:
    """Raises unless this is a workspace that this version can open.

    The copy reads all of it, so it finds damage, and includes any log of last writes that lies beside it.
    """
    try:
        with duckdb.connect(config=_OPTIONS) as connection:
            connection.execute(f"ATTACH {quoted(file)} AS backup (TYPE duckdb, READ_ONLY); USE backup")
            applied_migrations(connection)
            if copy_to:
                copy_database(connection, copy_to)
    except duckdb.Error as error:
        raise Invalid(f"{file} is not a Rehearsal backup, or cannot be read whole. ({_cause(error)})") from None


AMONG = "(SELECT unnest(from_json(?, '[\"TEXT\"]')))"
"""For `column IN {AMONG}`, with `among(values)` as its parameter."""


def among(values: Sequence[str]) -> str:
    return to_json(values).decode()


def _naive(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)


def _cause(error: duckdb.Error) -> str:
    return str(error).splitlines()[0]


def _storage_failed(error: duckdb.Error) -> StorageFailed:
    return StorageFailed(f"The workspace could not be read or saved. Is the disk full? ({_cause(error)})")


_READERS: dict[str, Any] = {"JSON": from_json, "TIMESTAMP": lambda moment: moment.replace(tzinfo=UTC)}
