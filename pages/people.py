"""People: who has an account, inviting others, and who did what."""

import os
from urllib.parse import urlsplit

import streamlit as st

from core.records.people import ROLES, Person, Role
from core.records.text import counted, listed
from core.workspace import Actor, people
from pages.parts import widgets
from pages.parts.text import local, md, when
from pages.welcome import LINK

ROLE_HELP: dict[Role, str] = {
    "viewer": "Reads tests, results and trends",
    "editor": "Also writes tests, agents and knowledge, and starts runs",
    "admin": "Also manages people, addresses, secrets and caps",
}


def draw(actor: Actor) -> None:
    with widgets.heading("People", "Who can open this dashboard, and what they have done."):
        if st.button("Invite someone", type="primary", icon=":material/person_add:"):
            _invite(actor)
    accounts, activity = st.tabs(["Accounts", "Activity"], key="people-tab", on_change="rerun")
    if activity.open:
        with activity:
            _activity(actor)
    else:
        with accounts:
            me = actor.person
            for person in people.everyone(actor):
                _account(actor, me, person)
            _open_links(actor)


def _account(actor: Actor, me: Person, person: Person) -> None:
    fixed = person.role == "owner"
    roles = ROLES if fixed or me.role == "owner" else list(ROLE_HELP)
    with widgets.row(person.id):
        st.markdown(f"**{md(person.name)}**" + " (you)" * (person.id == me.id), width="stretch")
        key = f"role-{person.id}-{person.role}"

        def ask_for_role() -> None:
            # Put back at once, so that the box shows the stored role however the question is answered.
            st.session_state[f"{key}-wanted"], st.session_state[key] = st.session_state[key], person.role

        st.session_state.setdefault(key, person.role)
        st.selectbox(
            md(f"Role of {person.name}"),
            roles,
            format_func=str.capitalize,
            key=key,
            on_change=ask_for_role,
            disabled=fixed,
            label_visibility="collapsed",
            width=130,
        )
        reset = st.button("Password link", key=f"reset-{person.id}", disabled=fixed and me.role != "owner")
        remove = st.button("Remove", key=f"remove-{person.id}", disabled=fixed)
    role = st.session_state.pop(f"{key}-wanted", person.role)

    def change_role() -> str:
        people.set_role(actor, person.name, role)
        return f"{person.name} is now {role}."

    def remove_them() -> str:
        people.remove(actor, person.name)
        return f"Removed {person.name}."

    if role != person.role:
        if role == "owner":
            widgets.confirm(f"Make {person.name} the owner?", "You become an admin.", "Hand over", change_role)
        elif person.can("admin"):
            consequence = f"They can no longer manage people or settings. {_what_stops_working(actor, person)}"
            widgets.confirm(
                f"Make {person.name} {'an' if role == 'editor' else 'a'} {role}?",
                consequence,
                "Change role",
                change_role,
            )
        else:
            with widgets.refusals_shown():
                widgets.done(change_role())
    elif reset:
        _reset_link(person.name, people.reset_link(actor, person.name))
    elif remove:
        consequence = f"They are signed out at once. {_what_stops_working(actor, person)}"
        widgets.confirm(f"Remove {person.name}?", consequence, "Remove", remove_them)


def _what_stops_working(actor: Actor, person: Person) -> str:
    issued = people.issued_by(actor, person)
    lost = [f'the API token "{token.label}"' for token in issued if token.kind == "api"]
    if links := len(issued) - len(lost):
        lost.append(counted(links, "unused link"))
    return f"What they made stops working for good: {listed(lost)}." if lost else ""


@st.dialog("Invite someone", on_dismiss="rerun")
def _invite(actor: Actor) -> None:
    role = st.radio("Their role", list(ROLE_HELP), format_func=str.capitalize, captions=list(ROLE_HELP.values()))
    if st.button("Make the link", type="primary"):
        with widgets.refusals_shown():
            _show_link(people.invite(actor, role), f"{people.INVITE_LASTS.days} days")


@st.dialog("Password link", on_dismiss="rerun")
def _reset_link(name: str, token: str) -> None:
    st.markdown(f"Send this to **{md(name)}**.")
    _show_link(token, "a day")


def _show_link(token: str, lasts: str) -> None:
    address = urlsplit(os.environ.get("REHEARSAL_PUBLIC_URL") or st.context.url or "http://localhost")
    st.code(f"{address.scheme}://{address.netloc}/?{LINK}={token}", language=None, wrap_lines=True)
    st.caption(f"It works once, for {lasts}, and is not shown again.")
    if address.hostname in ("localhost", "127.0.0.1", "::1"):
        st.warning(
            "Only this computer can open this link. To share the dashboard on your network, start it with "
            "`rehearsal --host 0.0.0.0` and make the link from that address. For a team, see “Operating” in the manual."
        )


def _open_links(actor: Actor) -> None:
    if links := people.open_links(actor):
        st.subheader("Links not yet used", anchor=False)
    for link in links:
        with widgets.row(link.hash):
            what = f"Invitation for a new {link.role}" if link.role else f"Password link for {link.label}"
            st.markdown(md(f"{what}, made {when(link.created_at)}"), width="stretch")
            if st.button("Withdraw", key=f"withdraw-{link.hash}"):
                people.revoke(actor, link)
                widgets.done("The link no longer works.")


def _activity(actor: Actor) -> None:
    rows = [
        {"When": f"{local(entry.happened_at):%Y-%m-%d %H:%M}", "Who": entry.who, "What": entry.what}
        for entry in people.activity(actor)
    ]
    st.dataframe(rows, hide_index=True, height=560, column_config={"What": {"width": "large"}})
