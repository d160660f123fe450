import io
import zipfile

import pytest

from core.files import Upload, limits, read_agent_zip, read_articles, read_pasted_chat, read_table
from core.files.yaml_text import load_yaml
from core.records.errors import Invalid


def archive(sizes, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as packed:
        for number, size in enumerate(sizes):
            packed.writestr(f"{number}.md", b"a" * size)
    return buffer.getvalue()


def test_an_oversized_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100 * limits.MAX_FILE_BYTES)
    with pytest.raises(Invalid, match=r"big\.csv is too large: the limit is 50 MB"):
        Upload.from_path(tmp_path / "big.csv")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Invalid, match=r"none\.csv cannot be read: No such file"):
        Upload.from_path(tmp_path / "none.csv")


def test_an_archive_that_unpacks_to_too_much_is_refused_in_every_format():
    data = archive([41 * limits.MB] * 5)
    for name in ("a.zip", "a.docx", "a.xlsx"):
        with pytest.raises(Invalid, match="200 MB once unpacked"):
            read_articles([Upload(name, data)])


def test_an_archive_that_understates_its_size_is_refused():
    data = archive([limits.MB]).replace(limits.MB.to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(Invalid, match="cannot be opened as a ZIP"):
        read_agent_zip(Upload("a.zip", data))


def test_an_archive_of_too_many_files_is_refused():
    with pytest.raises(Invalid, match="the limit is 25,000"):
        read_agent_zip(Upload("a.zip", archive([0] * (limits.MAX_FILES + 1), zipfile.ZIP_STORED)))


def test_compression_that_cannot_be_bounded_is_refused():
    with pytest.raises(Invalid, match="ordinary ZIP"):
        read_agent_zip(Upload("a.zip", archive([10], zipfile.ZIP_BZIP2)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)), "aliases"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]", "aliases"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(900)), "nested too deeply"),
        ("[" * 100_000, "nest"),
        ("#" * (limits.MAX_YAML_BYTES + 1), "the limit is 10 MB"),
    ],
    ids=["many values", "long text", "deep by alias", "deep", "large"],
)
def test_a_yaml_bomb_is_refused(text, cause):
    with pytest.raises(Invalid, match=cause):
        load_yaml(Upload("a.yaml", text.encode()))


def test_too_many_rows_or_columns_are_refused():
    with pytest.raises(Invalid, match="too many rows"):
        read_table(Upload("a.csv", b"a\n" + b"b\n" * (limits.MAX_ROWS + 1)))
    with pytest.raises(Invalid, match="too many columns"):
        read_table(Upload("a.csv", b"a," * 100_000))


def test_an_endless_paste_is_refused():
    with pytest.raises(Invalid, match="too long"):
        read_pasted_chat("Customer: hello\n" * 50_000)
