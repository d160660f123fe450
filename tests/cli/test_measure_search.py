from tests.support import asks, write_folder

ARTICLES = {"Returns": "Send it back within 30 days.", "Delivery": "Parcels take three days."}


def questions(tmp_path, *rows):
    (file := tmp_path / "questions.csv").write_text("\n".join(["question,article", *rows]))
    return file


def test_it_measures_a_folder_and_stores_nothing(cli, tmp_path):
    folder = write_folder(tmp_path / "shop", [asks("Any", must_say="days")], ARTICLES)
    file = questions(tmp_path, "Where is my parcel?,Delivery", "Is it raining?,returns")
    printed = cli("measure", "search", folder, file, "--json")
    assert (printed.status, printed.json["top1"], printed.json["top3"]) == (0, 0.5, 0.5)
    assert cli("history", "shop").status == 2


def test_it_measures_a_saved_agent_and_lists_what_it_missed(cli, tmp_path):
    cli("import", write_folder(tmp_path / "shop", [asks("Any", must_say="days")], ARTICLES))
    printed = cli("measure", "search", "shop", questions(tmp_path, "parcels,Delivery", "parcel,Returns"))
    assert "Right article first: 50%, 1 of 2" in printed.out
    assert '"parcel": expected "Returns"; found "Delivery"' in printed.out


def test_a_row_without_an_article_is_refused_by_its_number(cli, tmp_path):
    printed = cli("measure", "search", "sample-faq", questions(tmp_path, "Where is my parcel?,"))
    assert printed.status == 2
    assert "Row 2" in printed.err
