"""Finding the header row, and with it the separator or the sheet that holds the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, islice

from core.files.cells import name_key
from core.files.grids import Grid
from core.files.limits import MAX_COLUMNS, MAX_ROWS_ABOVE_HEADER
from core.records.errors import Invalid


@dataclass(frozen=True)
class Header:
    fit: tuple[int, int]
    """How many known columns it names, and how many cells it fills."""
    number: int
    cells: list[str]
    below: Grid


def find_headers(grids: Mapping[str, Grid], known: Mapping[str, str]) -> dict[str, Header]:
    """The header of each grid that has one. A grid that cannot be read matters only if none can."""
    headers, errors = {}, []
    for label, grid in grids.items():
        try:
            if header := _header(grid, known):
                headers[label] = header
        except Invalid as error:
            errors.append(error)
    if errors and not headers:
        raise errors[0]
    return headers


def _header(grid: Grid, known: Mapping[str, str]) -> Header | None:
    """The first row that names the most known columns; failing that, the first with several cells."""
    top: list[list[str]] = []
    try:
        top.extend(islice(grid, MAX_ROWS_ABOVE_HEADER + 1))
    except Invalid as error:
        if not any(_fit(cells, known)[0] or _fit(cells, known)[1] > 1 for cells in top):
            raise
        # This may well be the right separator. If it is chosen, its error is the one to show.
        grid = _failing(error)
    fits = [_fit(cells, known) for cells in top]
    if not any(filled for _, filled in fits):
        return None
    index = max(range(len(top)), key=lambda index: (fits[index][0], min(fits[index][1], 2)))
    return Header(fits[index], index + 1, top[index], chain(top[index + 1 :], grid))


def _fit(cells: list[str], known: Mapping[str, str]) -> tuple[int, int]:
    filled = [cell for cell in cells[:MAX_COLUMNS] if cell.strip()]
    return len({known.get(name_key(cell[:100])) for cell in filled} - {None}), len(filled)


def _failing(error: Invalid) -> Grid:
    yield from ()
    raise error
