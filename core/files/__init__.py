"""Reading the files that people bring, and writing those that they take away."""

from core.files.articles import (
    ARTICLE_TYPES,
    DOCUMENT_TYPES,
    ArticleColumns,
    ArticleFiles,
    article_tables,
    guess_columns,
    read_articles,
)
from core.files.cells import name_key, read_number, read_whole_number, read_yes_no
from core.files.chats import CHAT_TYPES, RealChat, read_chats
from core.files.compare import ArticleChanges, compare_articles
from core.files.documents import without_html
from core.files.export import file_stem, write_agent_folder, write_agent_zip
from core.files.folder import read_agent_folder, read_agent_zip
from core.files.pasted import PastedChat, read_pasted_chat
from core.files.problems import Problems
from core.files.sheets import SheetFormat, write_table
from core.files.table import TABLE_TYPES, Row, Table, read_table
from core.files.tests import TestFile, TestFormat, read_tests, write_tests
from core.files.typed import read_rows, read_yaml_record
from core.files.upload import Upload

__all__ = [
    "ARTICLE_TYPES",
    "CHAT_TYPES",
    "DOCUMENT_TYPES",
    "TABLE_TYPES",
    "ArticleChanges",
    "ArticleColumns",
    "ArticleFiles",
    "PastedChat",
    "Problems",
    "RealChat",
    "Row",
    "SheetFormat",
    "Table",
    "TestFile",
    "TestFormat",
    "Upload",
    "article_tables",
    "compare_articles",
    "file_stem",
    "guess_columns",
    "name_key",
    "read_agent_folder",
    "read_agent_zip",
    "read_articles",
    "read_chats",
    "read_number",
    "read_pasted_chat",
    "read_rows",
    "read_table",
    "read_tests",
    "read_whole_number",
    "read_yaml_record",
    "read_yes_no",
    "without_html",
    "write_agent_folder",
    "write_agent_zip",
    "write_table",
    "write_tests",
]
