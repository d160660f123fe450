import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from core.files import ArticleColumns, Upload, article_tables, compare_articles, guess_columns, read_articles
from core.files.archive import zipped
from core.records.article import Article
from core.records.errors import Invalid


def uploads(files):
    return [Upload(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]


def read(files, columns=None):
    return [(article.title, article.body) for article in read_articles(uploads(files), columns).articles]


def names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def pdf(text, password=None):
    writer, stream, buffer = PdfWriter(), DecodedStreamObject(), io.BytesIO()
    page = writer.add_blank_page(300, 300)
    stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    page.update(names(Resources=names(Font=names(F=names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")))))
    if password:
        writer.encrypt(password)
    writer.write(buffer)
    return buffer.getvalue()


def word(heading, text):
    document = f"""<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
        <w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>{heading}</w:t></w:r></w:p>
        <w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>"""
    return zipped({"word/document.xml": document.encode()})


PAGE = """<html><head><title>Help | Shop</title><style>p {}</style></head><body><nav>Home</nav>
<main><h1>Délais</h1><script>track()</script><p>30&#32;days.<img src="a.png"></p></main><footer>©</footer></body>"""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", "# Délais\n\n30 days.\n"),
        ("a.md", "Délais\r\n======\r\n30 days.".encode("cp1252")),
        ("a.md", "---\ntitle: Délais\nlayout: page\n---\n30 days."),
        ("Délais.txt", "30 days."),
        ("a.HTML", PAGE),
        ("a.html", "<title>Délais</title><p>30 days."),
        ("Délais.pdf", pdf("30 days.")),
        ("a.docx", word("Délais", "30 days.")),
        ("a.csv", "Question;Réponse\nDélais;<p>30 days.</p>"),
        ("a.json", '{"articles": [{"name": "x", "title": "Délais", "body": "30 days."}], "next_page": null}'),
        ("a.zip", zipped({"help/Délais.txt": b"30 days.", "__MACOSX/help/._a.txt": b"\0"})),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_each_format_gives_the_same_article(name, data):
    assert read({name: data}) == [("Délais", "30 days.")]


def test_html_keeps_its_lists_and_links():
    body = '<ul><li>See <a href=""https://shop.example/a"">this</a></li><li>a_b &lt; 3</li></ul>'
    assert read({"a.csv": f'title,body\nA,"{body}"'}) == [("A", "- See [this](https://shop.example/a)\n- a_b < 3")]


def test_angle_brackets_and_code_are_not_html():
    assert read({"a.csv": "title,body\nA,Type <order> or `<b>x</b>`"}) == [("A", "Type <order> or `<b>x</b>`")]


def test_a_person_picks_the_columns():
    files = {"a.csv": "Ref,Topic,Words\n7,Returns,30 days."}
    [table] = article_tables(uploads(files))
    assert (table.columns, guess_columns(table)) == (("Ref", "Topic", "Words"), ArticleColumns())
    with pytest.raises(Invalid, match='needs a column named "title" and "body"'):
        read(files)
    picks = {"a.csv": ArticleColumns(title="Topic", body="Words", id="Ref")}
    assert read_articles(uploads(files), picks).articles == (Article(id="7", title="Returns", body="30 days."),)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("scan.pdf", pdf(""), "scan.pdf has no text. It may be a scan"),
        ("a.md", "# Title only", "a.md has no text under its title"),
        ("a.pdf", pdf("Secret", "password"), "protected by a password"),
        ("a.docx", "plain", "cannot be opened as a Word file"),
        ("a.doc", "old", "another kind"),
        ("a.csv", "title,body\nA,x\na,y", 'a.csv, row 3: "a" has the same title as a.csv, row 2'),
        ("a.csv", "title,body\n,x", "a.csv, row 2, title: This is required"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_file_that_gives_no_article_says_why(name, data, cause):
    with pytest.raises(Invalid, match=cause):
        read({name: data})


def test_what_is_passed_over_among_many_files_is_told():
    files = read_articles(uploads({"a.md": "Text", "b.md": " ", "c.png": "x", "d.csv": "title,body,Views\nDraft,,3"}))
    assert len(files.articles) == 1
    for told in ("b.md has no text", '"c.png"', 'no text for "Draft"', '"Views"'):
        assert told in " ".join(files.notices)


def test_pages_with_the_same_title_are_both_kept():
    files = {"a/x.md": "# Overview\nBikes", "b/x.md": "# Overview\nHelmets"}
    assert len({article.key for article in read_articles(uploads(files)).articles}) == 2


def test_one_edit_among_150_articles_in_other_markup_is_the_only_change():
    existing = [Article(title=f"Topic {n}", body=f"## Rule\n\n* Wait **{n} days**\n* Call") for n in range(150)]
    rows = [f"{n},Topic {n},<h3>Rule</h3><ul><li>Wait&nbsp;{n} days</li><li><i>Call</i></li></ul>" for n in range(150)]
    table = "\n".join(["id,title,body", *rows]).replace(";30 days", ";14 days")
    changes = compare_articles(existing, read_articles(uploads({"a.csv": table})).articles)
    assert (len(changes.unchanged), changes.added, changes.missing) == (149, (), ())
    [(old, new)] = changes.changed
    assert (old.title, new.key) == ("Topic 30", old.key)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30 days", "30 Days"),
        ("-5 €", "5 €"),
        ("14. März", "30. März"),
        ("[Form](https://shop.example/a)", "[Form](https://shop.example/b)"),
        ("Free returns", "~~Free~~ returns"),
        ("Type <order>", "Type <email>"),
    ],
)
def test_small_changes_of_substance_count(old, new):
    assert compare_articles([Article(title="A", body=old)], [Article(title="A", body=new)]).changed


def test_articles_match_by_id_and_then_by_title():
    renamed, by_title, gone = existing = [
        Article(id="1", title="Old name", body="a"),
        Article(id="2", title="Prices", body="b"),
        Article(id="3", title="Overview", body="c"),
    ]
    namesake = Article(id="4", title="Overview", body="d")
    changes = compare_articles(existing, [renamed.but(title="New name"), by_title.but(id="", body="z"), namesake])
    assert changes.changed == ((renamed, renamed.but(title="New name")), (by_title, by_title.but(body="z")))
    assert (changes.added, changes.missing) == ((namesake,), (gone,))


def test_a_sign_that_opens_no_tag_loses_no_text():
    table = "title,body\nHelp,Write to <help@shop.example>.<br>If a<b it is free."
    [article] = read_articles([Upload("a.csv", table.encode())]).articles
    assert article.body.split() == ["Write", "to", "<help@shop.example>.", "If", "a<b", "it", "is", "free."]


def test_a_teaser_is_not_taken_for_the_whole_page():
    page = b"<h1>Returns</h1><p>You have 30 days to send it back.</p><article>Sale!</article>"
    [article] = read_articles([Upload("a.html", page)]).articles
    assert article.title == "Returns" and "30 days" in article.body
