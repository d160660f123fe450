"""Cases that are being typed into a grid, while the suite may change under them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from core.files.cases import case_columns, cells_of
from core.records.suite import Case, SuiteSettings

Cells = dict[str, str]


@dataclass(frozen=True)
class CaseGrid:
    settings: SuiteSettings
    opened: Sequence[Case]
    """What the rows were filled from."""
    rows: Sequence[Cells]

    @classmethod
    def of(cls, cases: Sequence[Case], settings: SuiteSettings) -> Self:
        return cls(settings, cases, [cells_of(case, settings) for case in cases])

    @property
    def has_work(self) -> bool:
        return bool(self._touched or any(case is None for _, case in self._matched))

    def following(self, cases: Sequence[Case], settings: SuiteSettings) -> "CaseGrid":
        """The same typing, on top of the suite as it is now."""
        if not self.has_work:
            return self.of(cases, settings)
        old, new = case_columns(self.settings), case_columns(settings)
        # A renamed field keeps its place.
        was_called = dict(zip(new, old, strict=True)) if len(new) == len(old) else {}
        now, rows = {case.key: case for case in cases}, []
        untouched = {key: case for key, case in now.items() if key not in self._touched}
        for row, case in self._matched:
            if case is None:
                rows.append({name: row.get(name, row.get(was_called.get(name, ""), "")) for name in new})
            elif case.key in untouched:
                rows.append(cells_of(untouched.pop(case.key), settings))
        rows += [cells_of(case, settings) for case in untouched.values()]
        # An edited case stays as it was opened, which is how a colleague's change to it is noticed.
        edited = {key: case for key, case in self._touched.items() if key in now or key in self._typed}
        return CaseGrid(settings, list((now | edited).values()), rows)

    def collisions(self, cases: Sequence[Case]) -> list[tuple[Cells | None, Cells | None]]:
        """Their row and mine, for each case that both have changed. None where it was deleted."""
        now = {case.key: case for case in cases}
        return [
            (cells_of(now[key], self.settings) if key in now else None, self._typed.get(key))
            for key in self._colliding(cases)
        ]

    def settled(self, cases: Sequence[Case], *, keep_mine: bool) -> "CaseGrid":
        """Without collisions. Whatever else was typed stays."""
        if keep_mine:
            return replace(self, opened=cases)
        keys = self._colliding(cases)
        rows = [row for row in self.rows if _key(row) not in keys]
        return CaseGrid(self.settings, cases, rows + [cells_of(c, self.settings) for c in cases if c.key in keys])

    def _colliding(self, cases: Sequence[Case]) -> list[str]:
        now = {case.key: case for case in cases}
        return [key for key, case in self._touched.items() if now.get(key) != case]

    @cached_property
    def _matched(self) -> list[tuple[Cells, Case | None]]:
        """Each row that is not blank, with the case that it still shows."""
        shown = {tuple(cells_of(case, self.settings).values()): case for case in self.opened}
        return [(row, shown.pop(tuple(row.values()), None)) for row in self.rows if "".join(row.values()).strip()]

    @cached_property
    def _touched(self) -> dict[str, Case]:
        """Edited or deleted in the grid, by key."""
        intact = {case.key for _, case in self._matched if case}
        return {case.key: case for case in self.opened if case.key not in intact}

    @cached_property
    def _typed(self) -> dict[str, Cells]:
        return {_key(row): row for row, case in self._matched if case is None}


def _key(row: Cells) -> str:
    """Even of a row that is no valid case yet."""
    return Case.model_construct(input=row["input"]).key
