"""Articles from the files that people have: documents, tables, and ZIPs of either."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.files.archive import check_total, is_clutter, unzip
from core.files.documents import read_html, read_pdf, read_word, without_html
from core.files.limits import MAX_MARKUP_BYTES
from core.files.markdown import split_heading, split_markdown
from core.files.problems import Problems, refusal
from core.files.table import TABLE_TYPES, Table, quoted, read_table
from core.files.upload import Upload, check_size
from core.records.article import MAX_ARTICLES, Article
from core.records.base import Record
from core.records.errors import Invalid
from core.records.text import counted

DOCUMENT_TYPES = ("md", "markdown", "mdx", "txt", "html", "htm", "pdf", "docx")
ARTICLE_TYPES = (*DOCUMENT_TYPES, *TABLE_TYPES, "zip")

# Likeliest first. A help centre's export often has several of them.
_HEADERS = {
    "title": ("title", "article title", "titre", "question", "subject", "name", "heading", "sujet"),
    "body": (
        *("body", "article body", "body html", "html body", "content", "answer", "text", "html"),
        *("contenu", "réponse", "texte", "corps", "description", "article"),
    ),
    "id": ("id", "article id", "identifiant"),
}
_ADVICE = 'The headers to use are "title", "body" and, if articles have one, "id".'


class ArticleColumns(Record):
    """Which of a table's columns hold what."""

    title: str = ""
    body: str = ""
    id: str = ""


class ArticleFiles(Record):
    articles: tuple[Article, ...]
    notices: tuple[str, ...] = ()


def article_tables(uploads: Sequence[Upload]) -> list[Table]:
    """The tables among these files, for a person to pick their columns."""
    return [_table(file) for file in _unpacked(uploads) if file.suffix in TABLE_TYPES]


def guess_columns(table: Table) -> ArticleColumns:
    return ArticleColumns.parse(
        {field: next((name for name in names if name in table.columns), "") for field, names in _HEADERS.items()}
    )


def read_articles(uploads: Sequence[Upload], columns: Mapping[str, ArticleColumns] | None = None) -> ArticleFiles:
    """`columns` holds a person's picks, by table name. A file without text is passed over with a notice."""
    files = _unpacked(uploads)
    reading = _Reading(Problems("The knowledge"))
    for file in files:
        if file.suffix in TABLE_TYPES:
            table = _table(file)
            reading.table(table, (columns or {}).get(table.name))
        elif file.suffix in DOCUMENT_TYPES:
            reading.document(file)
    passed_over = "\n".join(filter(None, (table.passed_over for table in reading.faulty)))
    reading.problems.raise_if_any(passed_over)
    notices = (*reading.notices, *_unread(files))
    if uploads and not reading.articles:
        rest = "\n".join(notice for notice in notices if notice not in passed_over)
        raise refusal(passed_over, rest or f"There are no articles in {quoted(file.name for file in uploads)}.")
    return ArticleFiles(articles=tuple(reading.articles), notices=notices)


def _unpacked(uploads: Sequence[Upload]) -> list[Upload]:
    files: list[Upload] = []
    for upload in uploads:
        if upload.suffix == "zip":
            files += (file for file in unzip(upload) if not is_clutter(file.name))
            check_total("This upload", [len(file.data) for file in files])
        else:
            files.append(upload)
    return files


def _unread(files: list[Upload]) -> Iterator[str]:
    if names := [file.name for file in files if file.suffix not in (*DOCUMENT_TYPES, *TABLE_TYPES)]:
        yield (
            f"{counted(len(names), 'file')} of another kind could not be used: {quoted(names, most=5)}. "
            "Articles come from Markdown, text, HTML, PDF, Word (.docx) or a table."
        )


def _table(file: Upload) -> Table:
    return read_table(file, [name for names in _HEADERS.values() for name in names], advice=_ADVICE)


def _id(cell: str) -> str:
    """Some programs write 61 as 61.0."""
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdigit() else cell


def _document_fields(file: Upload) -> dict[str, str]:
    if file.suffix == "pdf":
        return {"title": "", "body": read_pdf(file)}
    if file.suffix == "docx":
        title, body = split_heading(read_word(file))
    elif file.suffix in ("html", "htm"):
        check_size(file.name, len(file.data), MAX_MARKUP_BYTES)
        page_title, markdown = read_html(file.text())
        title, body = split_heading(markdown)
        if page_title and not markdown.startswith("# ") and "\n# " not in markdown:
            # A lesser heading is a section's, not the page's.
            title, body = (title, body) if title == page_title else (page_title, markdown)
    else:
        return split_markdown(file.text())
    return {"title": title.strip("*"), "body": body}


class _Reading:
    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self.articles: list[Article] = []
        self.notices: list[str] = []
        self.faulty: list[Table] = []
        self._seen: dict[str, tuple[str, Article]] = {}

    def document(self, file: Upload) -> None:
        with self.problems.at(""):
            fields = _document_fields(file)
            if not fields["body"].strip():
                scan = " It may be a scan: text in pictures is not read." if file.suffix == "pdf" else ""
                self.notices.append(f"{file.name} has no text{' under its title' * bool(fields['title'])}.{scan}")
                return
            with self.problems.at(file.name):
                self._add(Article.parse(fields | {"title": fields["title"] or file.stem}), file.name, file.name)

    def table(self, table: Table, picked: ArticleColumns | None) -> None:
        columns = picked or guess_columns(table)
        # Whoever picked the columns has seen the others.
        unused = () if picked else tuple(name for name in table.columns if name not in columns.as_json().values())
        table = replace(table, unknown=unused)
        if table.rows:
            table.require(*(field for field in ("title", "body") if not getattr(columns, field)))
        empty, problems_before = [], len(self.problems)
        for row in table.rows:
            place = f"{table.name}, {row.place.lower()}"
            if not (body := without_html(row[columns.body])):
                empty.append(row[columns.title] or row.place)
                continue
            with self.problems.at(place):
                self._add(Article.parse({"title": row[columns.title], "body": body, "id": _id(row[columns.id])}), place)
        if empty:
            self.notices.append(f"{table.name}: no text for {quoted(empty, most=5)}.")
        if not table.rows:
            self.notices.append(f"{table.name} has no rows.")
        self.notices += table.notices
        if empty or len(self.problems) > problems_before:
            self.faulty.append(table)

    def _add(self, article: Article, place: str, spare_id: str = "") -> None:
        if len(self.articles) == MAX_ARTICLES:
            self.problems.add("", f"There are too many articles: the limit is {MAX_ARTICLES:,}.")
            return
        other_place, other = self._seen.setdefault(article.key, (place, article))
        if other is article:
            self.articles.append(article)
        elif other == article:
            self.notices.append(f"{place} repeats {other_place}, so it counts once.")
        elif spare_id and not article.id:
            # Help centres have several pages called "Overview".
            self.notices.append(f"{place} has the same title as {other_place}. Both are kept.")
            self._add(article.but(id=spare_id), place)
        else:
            same = "id" if article.id else "title"
            raise Invalid(f'"{article.title}" has the same {same} as {other_place}. Each article needs its own.')
