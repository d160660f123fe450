"""Numbered migrations, each applied whole or not at all."""

from pathlib import Path

import duckdb

from core.records.errors import Conflict

MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(connection: duckdb.DuckDBPyConnection, file: Path) -> None:
    connection.execute("CREATE TABLE IF NOT EXISTS migrations (number INTEGER NOT NULL)")
    scripts, applied = _scripts(), applied_migrations(connection)
    due = [number for number in scripts if number not in applied]
    if due and applied:
        copy_database(connection, file.with_name(f"before-format-{due[0]}.duckdb"))
    for number in due:
        sql = scripts[number].read_text(encoding="utf-8")
        connection.execute(f"BEGIN; {sql}; INSERT INTO migrations VALUES ({number}); COMMIT")


def applied_migrations(connection: duckdb.DuckDBPyConnection) -> set[int]:
    applied = {number for (number,) in connection.execute("SELECT number FROM migrations").fetchall()}
    if applied - _scripts().keys():
        raise Conflict("This workspace was saved by a newer Rehearsal. Upgrade Rehearsal to open it.")
    return applied


def _scripts() -> dict[int, Path]:
    return {int(script.name[:3]): script for script in sorted(MIGRATIONS.glob("*.sql"))}


def copy_database(connection: duckdb.DuckDBPyConnection, target: Path) -> None:
    """A consistent copy, made by DuckDB: reading the file ourselves would drop its lock."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    [(source,)] = connection.execute("SELECT current_database()").fetchall()
    connection.execute(f"ATTACH {quoted(partial)} AS target")
    try:
        partial.chmod(0o600)
        connection.execute(f'COPY FROM DATABASE "{source}" TO target')
    finally:
        connection.execute("DETACH target")
    partial.replace(target)


def quoted(file: Path) -> str:
    """ATTACH takes no parameters."""
    return "'" + str(file.resolve()).replace("'", "''") + "'"
