"""Everything that is wrong with a file, reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from core.files.limits import MAX_PROBLEMS_LISTED
from core.records.errors import Invalid
from core.records.text import counted


class Problems:
    """Gathers causes by place, such as "Row 4, Max turns", which become the `fields` of one Invalid."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._causes: dict[str, str] = {}

    def add(self, place: str, cause: str) -> None:
        self._causes.setdefault(place, cause)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a ValueError or an Invalid raised inside, and go on."""
        try:
            yield
        except ValueError as error:
            self.add(place, str(error))
        except Invalid as error:
            for field, cause in (error.fields or {"": str(error)}).items():
                self.add(", ".join(filter(None, [place, field])), cause)

    def raise_if_any(self) -> None:
        if not self._causes:
            return
        shown = dict(islice(self._causes.items(), MAX_PROBLEMS_LISTED))
        lines = [f"{self._source} has {counted(len(self._causes), 'problem')}.", str(Invalid(fields=shown))]
        if hidden := len(self._causes) - len(shown):
            lines.append(f"And {hidden:,} more.")
        raise Invalid("\n".join(lines), fields=self._causes)
