import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.files import Upload, read_agent_folder, read_agent_zip, write_agent_folder, write_agent_zip
from core.records.article import Article
from core.records.errors import Conflict, Invalid
from core.records.folder import AgentFolder

SETTINGS = {
    "name": "Vélos / 007",
    "language": "no",
    "instructions": "Be brief.\n  - Indented: line #1",
    "tools": ["booking"],
    "actions": [{"name": "find", "url": "https://shop.example/a", "test_result": {"id": "12", "n": 1, "x": None}}],
    "handoff": {},
}
AWKWARD = ["# ", "#", "---\n", "\n", "===", "```", "id: 1\n", "title: a\n", "../", "CON", "é", "*", "<p>", " ", "a"]
texts = (st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join) | st.text(max_size=9)).filter(str.strip)
articles = st.builds(Article, title=texts, body=texts, id=st.just("") | texts)


def agent(*titles, articles=()):
    articles = articles or [{"title": title, "body": f"About {title}."} for title in titles]
    tests = [{"name": "A", "first_message": "Hi", "must_say": "30 days"}]
    return AgentFolder.parse({"spec": {"settings": SETTINGS, "articles": articles}, "tests": tests})


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@given(st.lists(articles, max_size=4, unique_by=lambda article: article.key))
def test_any_articles_survive_a_zip_in_their_order(articles):
    folder = agent(articles=articles)
    assert read_agent_zip(Upload("a.zip", write_agent_zip(folder))) == folder


def test_a_folder_reads_back_the_same(tmp_path):
    folder = agent("Zebra", "../../up", "a/b", "a b", "NUL", "返" * 500, "?", "!")
    write_agent_folder(folder, tmp_path / "shop")
    assert read_agent_folder(tmp_path / "shop") == folder
    assert [path.name for path in tmp_path.iterdir()] == ["shop"]


def test_a_folder_made_by_hand(tmp_path):
    files = {
        "agent.yaml": "name: shop",
        "knowledge/Opening hours.txt": "From 9.",
        "knowledge/more/a.md": "# Returns\n\n30 days.",
        "knowledge/table.csv": "title,body\nPrices,Low.",
        "knowledge/.DS_Store": "",
        "test.csv": "name",
    }
    folder = read_agent_folder(make(tmp_path, files))
    assert [(article.title, article.body) for article in folder.spec.articles] == [
        ("Opening hours", "From 9."),
        ("Returns", "30 days."),
        ("Prices", "Low."),
    ]
    assert [notice[:21] for notice in folder.notices] == ["test.csv was not read"]


@pytest.mark.parametrize("inner", [None, "shop"])
def test_a_zip_made_by_hand_with_or_without_its_folder(tmp_path, inner):
    make(tmp_path / "shop", {"agent.yaml": "name: shop", "knowledge/a.md": "Text", "__MACOSX/agent.yaml": ""})
    packed = shutil.make_archive(tmp_path / "a", "zip", tmp_path if inner else tmp_path / "shop", inner)
    assert read_agent_folder(packed) == read_agent_folder(tmp_path / "shop")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"tests.csv": "name"}, "has no agent.yaml"),
        ({"agent.yaml": "name: a", "tests.csv": "name", "tests.json": "[]"}, "Keep only one"),
    ],
)
def test_an_unclear_folder_is_refused(tmp_path, files, cause):
    with pytest.raises(Invalid, match=cause):
        read_agent_folder(make(tmp_path, files))


def test_exporting_again_leaves_no_stale_article_and_keeps_other_files(tmp_path):
    write_agent_folder(agent("Old", "Kept"), make(tmp_path, {"README.md": "Ours"}))
    write_agent_folder(agent("Kept", "New"), tmp_path)
    assert read_agent_folder(tmp_path) == agent("Kept", "New")
    assert (tmp_path / "README.md").read_text() == "Ours"


@pytest.mark.parametrize("name", ["agent.yaml", "tests.xlsx", "knowledge/mine.md", "knowledge/old.md"])
def test_an_export_never_replaces_what_a_person_wrote(tmp_path, name):
    write_agent_folder(agent("Old"), tmp_path)
    before = contents(make(tmp_path, {name: "By hand"}))
    with pytest.raises(Conflict, match=name):
        write_agent_folder(agent("New"), tmp_path)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_earlier_export_whole(tmp_path, monkeypatch):
    write_agent_folder(agent("Old"), tmp_path)
    before = contents(tmp_path)

    def full(path, data):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(Invalid, match="No space left"):
        write_agent_folder(agent("New"), tmp_path)
    assert contents(tmp_path) == before
