"""HTML, Word and PDF files as Markdown or plain text."""

import io
import re
import unicodedata

from core.files.archive import checked_zip, opening
from core.files.limits import MAX_MARKUP_BYTES, MAX_PDF_PAGES
from core.files.upload import Upload, check_size
from core.records.errors import Invalid

_HTML_TAG = re.compile(r"</(p|div|span|a|b|i|u|em|strong|h[1-6]|li|ul|ol|td|table)>|<(br|p|li)\s*/?>", re.I)
# As in <help@shop.example> or a<b, which a parser would drop along with what follows.
_OPENS_NO_TAG = re.compile(r"<(?![/!?]|[a-z][\w:-]*(\s[^<>]*)?/?>)", re.I)
_MARKDOWN_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_NOT_CONTENT = ("head", "title", "script", "style", "noscript", "template", "nav", "svg", "iframe")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def without_html(text: str) -> str:
    """Markdown for a text that is HTML; any other text as it is."""
    is_html = _HTML_TAG.search(_MARKDOWN_CODE.sub("", text))
    return read_html(_OPENS_NO_TAG.sub("&lt;", text))[1] if is_html else text


def read_html(html: str) -> tuple[str, str]:
    """A page's <title>, and its content as Markdown, without menus, scripts and pictures."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    # The wrapper keeps the parser from warning about a text that looks like a file name or XML.
    page = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    title = " ".join(page.title.get_text().split()) if page.title else ""
    for tag in page.find_all((*_NOT_CONTENT, "img")):
        tag.replace_with(str(tag.get("alt", "")) if tag.name == "img" else "")
    content, articles = page.find("main") or page, page.find_all("article")
    # A lone <article> may be a mere teaser beside the text.
    if len(articles) == 1 and (articles[0].h1 or 2 * len(articles[0].text) >= len(content.text)):
        content = articles[0]
    converter = MarkdownConverter(
        heading_style="atx", bullets="-", escape_asterisks=False, escape_underscores=False, table_infer_header=True
    )
    try:
        markdown = converter.convert_soup(content)
    except RecursionError:
        markdown = content.get_text("\n")
    return title, re.sub(r"\n{3,}", "\n\n", markdown).strip()


def read_word(upload: Upload) -> str:
    import mammoth

    with opening(upload, "a Word file"), checked_zip(upload) as parts:
        check_size(
            f"The text of {upload.name}",
            sum(part.file_size for part in parts.infolist() if part.filename.endswith(".xml")),
            MAX_MARKUP_BYTES,
        )
        html = mammoth.convert_to_html(
            io.BytesIO(upload.data),
            style_map="p[style-name='Title'] => h1:fresh",
            convert_image=mammoth.images.img_element(lambda image: {}),
        ).value
    return read_html(html)[1]


def read_pdf(upload: Upload) -> str:
    from pypdf import PdfReader

    with opening(upload, "a PDF"):
        pages = PdfReader(io.BytesIO(upload.data)).pages
        if len(pages) > MAX_PDF_PAGES:
            raise Invalid(f"{upload.name} has {len(pages):,} pages: the limit is {MAX_PDF_PAGES:,}.")
        return "\n\n".join(page.extract_text().strip() for page in pages).translate(_LIGATURES)
