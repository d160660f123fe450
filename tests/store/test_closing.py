import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from core.store.database import Database, StorageFailed


def test_closing_waits_for_a_read(tmp_path):
    db = Database(tmp_path / "rehearsal.duckdb")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(db.value, "SELECT count(*) FROM range(70000000) t(x) WHERE x % 7 = 1")
        while not (db._cursors or reading.done()):
            time.sleep(0.001)
        time.sleep(0.02)
        db.close()
        assert reading.result() == 10_000_000


def test_a_late_read_does_not_open_a_closed_workspace_again(tmp_path):
    db = Database(tmp_path / "rehearsal.duckdb")
    db.close()
    for _ in range(2):
        with pytest.raises(StorageFailed, match="shutting down"):
            db.value("SELECT 1")


def test_readers_that_never_pause_cannot_keep_it_open(tmp_path):
    db, reads = Database(tmp_path / "rehearsal.duckdb"), []

    def read_until_refused():
        with suppress(StorageFailed):
            while len(reads) < 500:
                reads.append(db.value("SELECT sum(hash(i)) FROM range(500000) t(i)"))

    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            pool.submit(read_until_refused)
        while len(reads) < 8:
            time.sleep(0.001)
        db.close()
    assert len(reads) < 500
