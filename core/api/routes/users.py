"""Accounts."""

from core.api.routing import Call, route
from core.records.base import Record
from core.records.people import Role
from core.workspace import people


class NewRole(Record):
    role: Role


class NewPassword(Record):
    password: str


class NewUser(NewRole, NewPassword):
    name: str


@route("GET", "/users", "admin")
def list_users(call: Call) -> object:
    return [{"name": person.name, "role": person.role} for person in people.everyone(call.actor)]


@route("POST", "/users", "admin")
def add(call: Call) -> object:
    user = NewUser.parse(call.body)
    return {"name": people.add(call.actor, user.name, user.role, user.password).name, "role": user.role}


@route("PUT", "/users/{name}/role", "admin")
def set_role(call: Call, name: str) -> object:
    people.set_role(call.actor, name, NewRole.parse(call.body).role)
    return {}


@route("PUT", "/users/{name}/password", "admin")
def reset_password(call: Call, name: str) -> object:
    people.reset_password(call.actor, name, NewPassword.parse(call.body).password)
    return {}


@route("DELETE", "/users/{name}", "admin")
def remove(call: Call, name: str) -> object:
    people.remove(call.actor, name)
    return {}
