from playwright.sync_api import expect

from core.files import Upload, read_agent_zip, read_table, read_tests, write_agent_zip
from core.records.folder import AgentFolder
from tests.browser.driving import click, open_screen, sees, settle
from tests.support import asks


def choose(page, name, data):
    settle(page)
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def downloaded(page, label):
    with page.expect_download() as download:
        click(page, label)
    return Upload.from_path(download.value.path(), download.value.suggested_filename)


def import_shop(server, page, articles=()):
    folder = AgentFolder.parse(
        {
            "spec": {"settings": {"name": "Help centre", "kind": "faq"}, "articles": articles},
            "tests": [asks("Waiting", "Topic 30", must_say="30 days")],
        }
    )
    page.goto(f"{server.url}/new_agent")
    click(page, "Import a ZIP")
    choose(page, "shop.zip", write_agent_zip(folder))
    sees(page, "1 test: 1 new.")
    click(page, "Import")
    sees(page, "No results yet")


def open_import(page):
    click(page, "Other ways to add")
    page.get_by_text("Import a file").click()
    sees(page, "with one test a row")


def test_uploading_150_articles_again_with_one_edit_makes_one_change(dashboard):
    server, page = dashboard()
    import_shop(server, page, [{"title": f"Topic {n}", "body": f"Wait **{n} days**."} for n in range(150)])
    open_screen(page, "Knowledge")
    click(page, "Upload")
    sees(page, "Upload articles")
    rows = "".join(f"{n};Topic {n};<p>Wait <i>{14 if n == 30 else n} days</i>.</p>\r\n" for n in range(150))
    choose(page, "export.csv", f"ID;Titre;Réponse\r\n{rows}".encode("cp1252"))
    sees(page, "150 articles: 1 changed and 149 unchanged.")
    expect(page.locator("ins")).to_contain_text("14")
    click(page, "Save changes")
    sees(page, "Saved changes to 1 article.")
    page.get_by_role("link", name="Topic 0").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("Wait **0 days**.")
    click(page, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    sees(page, "149 articles")


def test_tests_come_in_whole_or_not_at_all_and_everything_goes_out_again(dashboard):
    server, page = dashboard()
    import_shop(server, page, [{"title": "Topic 30", "body": "Wait 30 days."}])
    open_screen(page, "Tests")
    open_import(page)
    table = "Name;First message;Must say\nWaiting;Topic 30;14 days\nMail;Topic 30, I am zoe.b@mail.test;{}\n"
    choose(page, "tests.csv", table.format("").encode())
    sees(page, "tests.csv has 1 problem. Nothing was imported.")
    sees(page, "Row 3, Success criteria: A test needs at least one")
    choose(page, "fixed.csv", table.format("30 days").encode())
    sees(page, "2 tests: 1 new and 1 changed.")
    settle(page)
    page.get_by_text("These are real messages").click()
    sees(page, "Untick one")
    settle(page)
    click(page, "Import 2 tests")
    sees(page, "Imported 2 tests.")
    settle(page)
    click(page, "Export")
    waiting, mail = exported = read_tests(downloaded(page, "Export as Excel")).tests
    assert waiting.must_say == ("14 days",)
    assert "zoe.b" not in mail.first_message

    open_screen(page, "Results")
    click(page, "Run all")
    sees(page, "50% passed")
    settle(page)
    click(page, "Download")
    results = read_table(downloaded(page, "Results (CSV)"))
    assert [(row["Test"], row["Verdict"]) for row in results.rows] == [("Waiting", "Fail"), ("Mail", "Pass")]

    open_screen(page, "Agent")
    page.get_by_role("tab").last.click()
    assert read_agent_zip(downloaded(page, "Export this agent")).tests == exported


def test_a_refused_spreadsheet_names_its_unused_column_and_keeps_the_example_in_sight(dashboard):
    server, page = dashboard()
    import_shop(server, page)
    open_screen(page, "Tests")
    open_import(page)
    choose(page, "t.csv", b"Test name,Question,Expected answer\nA,How long?,30 days\nB,How much?,5 euros")
    expect(page.get_by_role("alert").first).to_contain_text('the column "Expected answer" was not used')
    sees(page, "1 problem. Nothing was imported.")
    sees(page, "Rows 2 and 3, Success criteria")
    assert read_tests(downloaded(page, "Download an example")).tests
