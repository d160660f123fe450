from core.workspace import people


def test_demoting_an_admin_first_names_what_stops_working(screen, owner, as_role):
    admin = as_role("admin")
    people.create_api_token(admin, "Nightly job", "editor")
    people.create_api_token(owner, "Wallboard", "viewer")
    people.invite(admin, "viewer")
    shown = screen(owner, "people").fill("Role of Admin", "editor").run()
    assert (admin.person.role, len(people.api_tokens(owner))) == ("admin", 2)
    said = " ".join(each.value for each in shown.app.markdown).replace("\\", "")
    assert 'the API token "Nightly job" and 1 unused link' in said
    assert "Wallboard" not in said


def test_a_change_of_role_that_loses_nothing_is_made_at_once(screen, owner, as_role):
    viewer = as_role("viewer")
    screen(owner, "people").fill("Role of Viewer", "editor").run()
    assert viewer.person.role == "editor"
