"""Articles from the files that people have."""

from collections.abc import Sequence

from core.files.markdown import split_markdown
from core.files.table import TABLE_TYPES, read_table
from core.files.upload import Upload
from core.records.article import Article
from core.records.base import Record


class ArticleFiles(Record):
    articles: tuple[Article, ...]
    notices: tuple[str, ...] = ()


def read_articles(uploads: Sequence[Upload]) -> ArticleFiles:
    articles = []
    for upload in uploads:
        if upload.suffix in TABLE_TYPES:
            for row in read_table(upload, ["id"], ["title", "body"]).rows:
                articles.append(Article.parse({field: row[field] for field in ("id", "title", "body")}))
        else:
            fields = split_markdown(upload.text())
            articles.append(Article.parse(fields | {"title": fields["title"] or upload.stem}))
    return ArticleFiles(articles=tuple(articles))
