import pytest

from core.llm.local import RECOMMENDED, LocalServer, Machine, download, look_up
from core.records.errors import Invalid
from tests.fakes.hub import REPOSITORY, fake_hub

FILES = {
    "README.md": b"Hello",
    "mmproj-Q4_K_M.gguf": b"v" * 10,
    "Model-Q4_K_M.gguf": b"4" * 4000,
    "Model-Q8_0.gguf": b"8" * 8000,
    "Model-F16-00001-of-00002.gguf": b"f" * 10,
}


@pytest.fixture(autouse=True)
def hub(tmp_path):
    with fake_hub(FILES, tmp_path / "hub"):
        yield


@pytest.mark.parametrize(
    ("name", "size"),
    [
        (f" {REPOSITORY} ", 4000),
        (f"{REPOSITORY}:q8_0", 8000),
        (f"{REPOSITORY}/Model-Q8_0.gguf", 8000),
        (f"https://huggingface.co/{REPOSITORY}/tree/main", 4000),
        (f"https://huggingface.co/{REPOSITORY}/resolve/main/Model-Q8_0.gguf?download=true", 8000),
    ],
)
def test_the_size_is_known_before_anything_is_downloaded(name, size):
    model = look_up(name)
    assert (model.size, model.path) == (size, None)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("maker/Misspelt", "no public model"),
        (f"{REPOSITORY}:F16", "Say which file"),
        ("/nowhere/model.gguf", "There is no file"),
        ("", "There is no file"),
        (__file__, "must end in .gguf"),
    ],
)
def test_a_name_that_leads_to_no_model_says_why(name, cause):
    with pytest.raises(Invalid, match=cause):
        look_up(name)


def test_a_download_reports_progress_and_happens_once():
    model, shares = look_up(REPOSITORY), []
    assert download(model, shares.append).read_bytes() == FILES["Model-Q4_K_M.gguf"]
    assert download(model, shares.append) == model.path
    assert shares == [0.25, 0.5, 0.75, 1]


def test_a_stopped_download_leaves_nothing_behind(tmp_path):
    def stop(share):
        raise Invalid("Stopped.")

    with pytest.raises(Invalid, match="Stopped"):
        download(look_up(REPOSITORY), stop)
    assert not list(tmp_path.glob("hub/*/blobs/*"))


def test_a_damaged_file_is_refused_in_plain_words(tmp_path):
    (tmp_path / "mine.gguf").write_text("Not a model")
    model = look_up(f'"{tmp_path / "mine.gguf"}"')
    with pytest.raises(Invalid, match='"mine" could not be started'):
        LocalServer(model.path, model.name, Machine.here())


@pytest.mark.parametrize(("processors", "gigabytes", "calls"), [(2, 8, 1), (8, 16, 2), (32, 9, 2), (32, 64, 4)])
def test_calls_at_once_fit_the_processors_and_the_memory(processors, gigabytes, calls):
    assert Machine(processors, gigabytes * 10**9).calls_at_once(RECOMMENDED.size) == calls


def test_a_model_too_large_for_the_memory_is_refused():
    with pytest.raises(Invalid, match=r"needs about 5\.3 GB .* has 4\.0 GB"):
        Machine(4, 4 * 10**9).calls_at_once(RECOMMENDED.size)
