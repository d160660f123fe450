from datetime import timedelta

import pytest

from core.records.base import now
from core.records.errors import Forbidden, Invalid, NotFound, SignedOut
from core.store import people as stored_people
from core.workspace import Actor, agents, people, sign_in
from tests.support import PASSWORD


def session(workspace, ticket):
    return Actor(workspace, sign_in.start_session(workspace, ticket))


def test_only_the_latest_owner_link_works_and_only_once(workspace):
    earlier, latest = sign_in.owner_link(workspace), sign_in.owner_link(workspace)
    for token in (earlier, "", "guess"):
        with pytest.raises(NotFound):
            sign_in.use_link(workspace, token, "Intruder", PASSWORD)
    with pytest.raises(Invalid, match="at least 8"):
        sign_in.use_link(workspace, latest, "Owner", "short")
    assert session(workspace, sign_in.use_link(workspace, latest, "Owner", PASSWORD)).person.role == "owner"
    with pytest.raises(NotFound):
        sign_in.use_link(workspace, latest, "Second", PASSWORD)
    assert sign_in.owner_link(workspace) is None


def test_an_invitation_carries_its_role_survives_a_taken_name_and_expires(workspace, owner, monkeypatch):
    used, late = people.invite(owner, "editor"), people.invite(owner, "editor")
    with pytest.raises(Invalid, match="already has this name"):
        sign_in.use_link(workspace, used, "OWNER", PASSWORD)
    assert session(workspace, sign_in.use_link(workspace, used, "Éditrice", PASSWORD)).person.role == "editor"
    monkeypatch.setattr(stored_people, "now", lambda: now() + timedelta(days=8))
    with pytest.raises(NotFound, match="expired"):
        sign_in.link(workspace, late)


def test_no_token_works_as_another_kind(workspace, owner):
    ticket = sign_in.with_password(workspace, "Owner", PASSWORD)
    for token in (people.invite(owner, "admin"), people.reset_link(owner, "Owner"), ticket):
        for kind in ("session", "api"):
            with pytest.raises(SignedOut):
                agents.every(Actor(workspace, token, kind))
    session(workspace, ticket)
    with pytest.raises(Forbidden):
        session(workspace, ticket)


@pytest.mark.parametrize("ending", ["sign out", "reset", "reset link", "own change", "removal"])
def test_an_old_session_stops_working_at_once(workspace, owner, as_role, ending):
    editor = as_role("editor")
    {
        "sign out": lambda: sign_in.sign_out(editor),
        "reset": lambda: people.reset_password(owner, "Editor", "another password"),
        "reset link": lambda: sign_in.use_link(workspace, people.reset_link(owner, "Editor"), "", "another password"),
        "own change": lambda: people.change_own_password(editor, PASSWORD, "another password"),
        "removal": lambda: (people.remove(owner, "Editor"), people.add(owner, "Editor", "editor", PASSWORD)),
    }[ending]()
    with pytest.raises(SignedOut):
        agents.every(editor)


def test_a_demoted_admin_loses_their_powers_links_and_tokens(workspace, owner, as_role):
    admin = as_role("admin")
    link, token = people.invite(admin, "admin"), people.create_api_token(admin, "CI", "admin")
    people.set_role(owner, "Admin", "viewer")
    with pytest.raises(Forbidden):
        people.everyone(admin)
    with pytest.raises(NotFound):
        sign_in.link(workspace, link)
    with pytest.raises(SignedOut):
        agents.every(Actor(workspace, token, "api"))


def test_an_admin_cannot_take_the_owners_place(owner, as_role):
    admin = as_role("admin")
    for attempt in (
        lambda: people.remove(admin, "Owner"),
        lambda: people.set_role(admin, "Owner", "viewer"),
        lambda: people.set_role(admin, "Admin", "owner"),
        lambda: people.reset_link(admin, "Owner"),
        lambda: people.reset_password(admin, "Owner", "another password"),
    ):
        with pytest.raises(Forbidden):
            attempt()
    people.set_role(owner, "Admin", "owner")
    assert (owner.person.role, admin.person.role) == ("admin", "owner")


@pytest.mark.parametrize("name", ["Owner", "Nobody"])
def test_repeated_wrong_passwords_are_slowed(workspace, owner, name):
    for _ in range(5):
        with pytest.raises(Forbidden, match="Wrong name or password"):
            sign_in.with_password(workspace, name, "wrong")
    with pytest.raises(Forbidden, match="Try again in"):
        sign_in.with_password(workspace, name.upper(), PASSWORD)


def test_every_character_of_a_long_password_counts(workspace, owner):
    people.add(owner, "Zoé", "viewer", "é" * 100 + "a")
    with pytest.raises(Forbidden):
        sign_in.with_password(workspace, "zoe", "é" * 100 + "b")
    assert session(workspace, sign_in.with_password(workspace, "zoe", "é" * 100 + "a")).person.name == "Zoé"


def test_the_activity_list_says_who_changed_or_ran_what(owner, shop):
    agent = shop([{"name": "Hi", "first_message": "Hi", "must_say": "sorry"}], kind="faq")
    agent.write("Returns", "30 days")
    agent.run()
    latest = [(entry.who, entry.what) for entry in people.activity(owner)[:2]]
    assert latest == [("Owner", 'started "Run all" on "shop"'), ("Owner", 'changed 1 article of "shop"')]
