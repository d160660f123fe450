"""One article as a Markdown file."""

import re

from core.files.upload import Upload
from core.files.yaml_text import load_yaml, write_yaml
from core.records.article import Article
from core.records.errors import Invalid

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING = re.compile(
    r"^(?P<fence>```|~~~)(?s:.*?)(?:^(?P=fence)|\Z)"
    r"|^[ \t]{0,3}#{1,6}[^\S\n]+(?P<marked>\S.*)$"
    r"|\A(?P<underlined>\S.*)\n(?:={3,}|-{3,})[ \t]*$",
    re.MULTILINE,
)


def split_markdown(text: str) -> dict[str, str]:
    """An article's fields. The title is the front matter's, or else the first heading, or else empty."""
    stated, text = _front_matter(text)
    title, body = split_heading(text)
    if stated.get("title", title) != title:
        title, body = stated["title"], text
    return {"title": title, "body": body.strip(), "id": stated.get("id", "")}


def split_heading(text: str) -> tuple[str, str]:
    """The first heading, and the text without it if it stands at the top."""
    text = text.strip()
    heading = next((found for found in _HEADING.finditer(text) if not found["fence"]), None)
    if heading is None:
        return "", text
    title = (heading["marked"] or heading["underlined"]).strip()
    if (opened := title.rstrip("#")).endswith(" "):
        title = opened.strip()
    return title, text if heading.start() else text[heading.end() :]


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        stated = load_yaml(Upload("front matter", found[1].encode()))
    except Invalid:
        stated = None
    if not isinstance(stated, dict):
        # Two rules with a paragraph between them.
        return {}, text
    fields = {key.lower(): str(value) for key, value in stated.items() if value and isinstance(value, str)}
    return fields, text[found.end() :]


def write_markdown(article: Article) -> bytes:
    """A heading and the text. Front matter holds the id, and a title that a heading cannot."""
    heading = f"# {article.title}\n\n"
    stated = {"id": article.id} if article.id else {}
    if split_heading(heading) != (article.title, ""):
        stated["title"], heading = article.title, ""
    front_matter = b"---\n" + write_yaml(stated) + b"---\n" if stated else b""
    return front_matter + f"{heading}{article.body}\n".encode()
