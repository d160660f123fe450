"""Every operation under every role."""

import importlib
import inspect
import pkgutil

import pytest

import core.workspace
from core.records.errors import Forbidden, SignedOut
from core.records.people import ROLES
from core.workspace import Actor


def operations():
    for found in pkgutil.iter_modules(core.workspace.__path__, "core.workspace."):
        for name, function in inspect.getmembers(importlib.import_module(found.name), inspect.isfunction):
            takes_an_actor = next(iter(inspect.signature(function).parameters), "") == "actor"
            if function.__module__ == found.name and not name.startswith("_") and takes_an_actor:
                yield f"{found.name.rpartition('.')[2]}.{name}", function


OPERATIONS = {name: function for name, function in operations() if name != "sign_in.sign_out"}


def test_every_operation_names_the_role_that_it_needs():
    assert len(OPERATIONS) > 50
    assert [name for name, function in OPERATIONS.items() if not hasattr(function, "role")] == []


def test_every_operation_refuses_lower_roles_and_strangers_before_anything_else(workspace, as_role):
    for function in OPERATIONS.values():
        with pytest.raises(SignedOut):
            function(Actor(workspace, "no such token"))
        for role in ROLES[: ROLES.index(function.role)]:
            with pytest.raises(Forbidden):
                function(as_role(role))


def test_a_viewers_operations_write_nothing_but_their_own_password():
    writing = ("actor.log(", "transaction(", ".insert(", ".put(", "jobs.launch(")
    for_viewers = {name: inspect.getsource(each) for name, each in OPERATIONS.items() if each.role == "viewer"}
    writers = [name for name, source in for_viewers.items() if any(sign in source for sign in writing)]
    assert writers == ["people.change_own_password"]
