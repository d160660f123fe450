"""What changed between two versions, and what that did to the tests."""

from datetime import datetime
from typing import Literal

from core.records.base import Record
from core.records.outcome import Tally
from core.records.text import fold

Change = Literal["new", "same", "fixed", "regressed", "flaky", "unconfirmed"]


class Edit(Record):
    part: Literal["article", "setting"]
    key: str
    title: str
    how: Literal["added", "changed", "removed"]


class Comparison(Record):
    """One test in one run, beside its baseline."""

    run_id: str
    test_id: str
    change: Change
    old: Tally = Tally()
    new: Tally = Tally()
    baseline_id: str = ""
    baseline_version: int | None = None
    suspects: tuple[Edit, ...] = ()
    has_cause: bool = False
    """The regression is confirmed, and its one suspect touched the chat."""
    replayed: bool = False
    """Confirming has been done, whatever it showed."""

    @property
    def flipped(self) -> bool:
        return self.change in ("regressed", "fixed", "unconfirmed") and bool(self.baseline_id)

    @property
    def disputed(self) -> bool:
        """The judge says what it said last time, when a person overrode it."""
        return self.change == "unconfirmed" and bool(self.old.overrides)

    @property
    def less_reliable(self) -> bool:
        return self.change == "unconfirmed" and self.new.mixed and not self.old.failed and not self.disputed

    @property
    def unsteady(self) -> bool:
        return self.change == "flaky" or self.less_reliable

    @property
    def label(self) -> str:
        was_and_now = f"was {self.old.counts}, now {self.new.counts}"
        if self.disputed:
            return "Overridden last time"
        if self.less_reliable:
            return f"Less reliable since this change: {was_and_now}"
        if self.change == "flaky":
            return f"Flaky: passed {(self.new if self.new.mixed or not self.old.mixed else self.old).counts}"
        labels = {"new": "New", "regressed": "Broke", "fixed": "Fixed", "unconfirmed": f"Unconfirmed: {was_and_now}"}
        return labels.get(self.change, "Still failing" if self.new.failed else "")


class ReplacedFact(Record):
    """Something that an edit replaced, and where the old wording still stands."""

    old: str
    new: str
    edit: Edit
    articles: tuple[str, ...] = ()
    """Their titles."""
    article_keys: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    passing_tests: tuple[str, ...] = ()
    failing_tests: tuple[str, ...] = ()
    first_found: datetime | None = None
    """Set when it comes from an earlier check."""

    @property
    def still_stands(self) -> bool:
        return bool(self.articles or self.settings or self.passing_tests)

    @property
    def titles_by_key(self) -> dict[str, str]:
        # Some stored runs hold titles only.
        return dict(zip(self.article_keys or map(fold, self.articles), self.articles, strict=True))


class Findings(Record):
    """What a run shows about the edits since the last check."""

    since_version: int | None = None
    edits: tuple[Edit, ...] = ()
    untested: tuple[Edit, ...] = ()
    replaced_facts: tuple[ReplacedFact, ...] = ()
    is_check: bool = False
    """Whether the run cleared those edits."""
