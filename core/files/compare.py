"""What an upload would change in an agent's articles."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from core.files.documents import without_html
from core.records.article import Article
from core.records.base import Record
from core.records.text import fold

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LAYOUT = str.maketrans("•◦▪●", "    ", "\u00ad\u200b\ufeff")


class ArticleChanges(Record):
    added: tuple[Article, ...] = ()
    changed: tuple[tuple[Article, Article], ...] = ()
    """Each as it is and as it would be, under the same key."""
    unchanged: tuple[Article, ...] = ()
    missing: tuple[Article, ...] = ()
    """Those that the upload does not have."""


def compare_articles(existing: Sequence[Article], uploaded: Sequence[Article]) -> ArticleChanges:
    """Matches by id, or by title where one of the two has no id. Markup alone is no change."""
    unmatched = {article.key: article for article in existing}
    matches = [(unmatched.pop(new.key, None), new) for new in uploaded]
    by_title: dict[tuple[str, bool], list[Article]] = {}
    for article in unmatched.values():
        by_title.setdefault((fold(article.title), bool(article.id)), []).append(article)
    added, changed, unchanged = [], [], []
    for old, new in matches:
        if old is None and (namesakes := by_title.get((fold(new.title), not new.id))):
            old = unmatched.pop(namesakes.pop(0).key)
        if old is None:
            added.append(new)
        elif old.title.split() == new.title.split() and _same_wording(old.body, new.body):
            unchanged.append(old)
        else:
            changed.append((old, new.but(id=old.id)))
    return ArticleChanges(
        added=tuple(added), changed=tuple(changed), unchanged=tuple(unchanged), missing=tuple(unmatched.values())
    )


def _same_wording(old: str, new: str) -> bool:
    return old == new or _wording(old) == _wording(new)


def _wording(body: str) -> list[str]:
    """The words, numbers and link addresses of a text. Case, accents and punctuation all count."""
    text = "".join(_pieces(_markdown().parse(without_html(body))))
    return unicodedata.normalize("NFC", text).translate(_LAYOUT).split()


def _pieces(tokens: Sequence["Token"]) -> Iterator[str]:
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            address = _markdown().normalizeLinkText(str(token.attrs["href"]))
            yield "" if address.removeprefix("mailto:") == tokens[index + 1].content else f" {address} "
        elif token.type == "list_item_open" and token.info:
            # "14. März" starts a list too, so its number is wording.
            yield f" {token.info}. "
        elif token.children:
            yield from _pieces(token.children)
        else:
            yield f" {token.content} " if token.block or token.type.endswith("break") else token.content


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without these rules, an indented line and an unused "[label]: address" stay text.
    return MarkdownIt("js-default").disable(["code", "reference", "strikethrough"])
