"""Every screen under every role."""

from pages.parts.screens import SCREENS
from tests import scene

READING = {"Read", "View", "Open"}


def test_each_role_gets_its_screens_and_a_stranger_gets_none(screen, owner, as_role, connected):
    shop, result = scene.fill(owner, connected, "Quillfeather")
    for name, each in SCREENS.items():
        query = {"agent": shop.id} | ({"id": result.id} if name == "result" else {})
        stranger = screen(None, name, **query)
        assert ("Quillfeather" in stranger.text, stranger.buttons) == (False, ["Sign in"])
        for role in ("viewer", "editor", "admin"):
            shown = screen(as_role(role), name, **query)
            assert (f"is for {each.role}s" in shown.text) != as_role(role).person.can(each.role), (name, role)
            assert role != "viewer" or {b for b in shown.buttons if "Version " not in b} <= READING, name
