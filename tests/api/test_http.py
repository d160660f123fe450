import importlib
import pkgutil
import re

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

import core.api.routes
from core.api import http
from core.api.routing import ROUTES
from core.workspace import people
from tests.support import asks


@pytest.fixture
def api(workspace, owner):
    def client(role):
        token = people.create_api_token(owner, f"A {role}", role) if role else "wrong"
        return TestClient(Starlette(routes=http.api_routes(workspace)), headers={"Authorization": f"Bearer {token}"})

    return client


def every_route():
    for found in pkgutil.iter_modules(core.api.routes.__path__, "core.api.routes."):
        importlib.import_module(found.name)
    return [(method, "/api" + re.sub(r"\{\w+\}", "shop", path)) for method, path in ROUTES]


def test_only_the_health_check_answers_without_a_token(api, owner):
    stranger = api(None)
    assert stranger.get("/api/health").json() == {"status": "ok"}
    for method, path in [*every_route(), ("GET", "/api/nothing"), ("GET", "/api/")]:
        for authorization in ("", "Bearer ", "Bearer wrong", f"Bearer {owner.token}"):
            assert stranger.request(method, path, headers={"Authorization": authorization}).status_code == 401


@pytest.mark.parametrize(
    ("role", "forbidden"), [("viewer", r"^(?!GET)|/users"), ("editor", "/users|/backups"), ("admin", "/backups")]
)
def test_every_route_under_every_role(api, shop, role, forbidden):
    shop(kind="faq")
    client = api(role)
    statuses = {f"{method} {path}": client.request(method, path).status_code for method, path in every_route()}
    assert [route for route, status in statuses.items() if (status == 403) != bool(re.search(forbidden, route))] == []
    assert max(statuses.values()) < 500


def test_a_webhook_updates_an_article_starts_a_check_and_fetches_the_report(api, shop, owner):
    agent = shop([asks("Returns", "returns", must_say="30 days")], {"Returns": "30 days"}, kind="faq", name="a/b ?")
    agent.run()
    client, path = api("editor"), "/api/agents/a%2Fb%20%3F"
    updated = client.put(f"{path}/articles", json={"articles": [{"title": "Returns", "body": "14 days"}]})
    assert updated.json() == {"added": [], "changed": ["Returns"], "removed": []}
    assert client.get("/api/agents").json()[0]["unchecked_changes"] == ["Returns"]
    started = client.post(f"{path}/runs", json={"changed": True}).json()
    [result] = client.get(f"/api/runs/{started['id']}?wait=60").json()["results"]
    assert (result["change"], result["suspects"], started["started_by"]) == ("regressed", ["Returns"], "A editor")
    assert "because of the edit to Returns" in client.get(f"/api/reports/{started['id']}").text
    people.revoke(owner, people.api_tokens(owner)[0])
    assert client.get("/api/agents").status_code == 401


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"[]", "JSON object"),
        (b"[" * 99_999, "too deeply"),
        (b'{"repeat": 11}', "repeat"),
        (b" " * 200_000, "up to"),
    ],
    ids=range(5),
)
def test_a_bad_request_is_refused_with_its_cause(api, shop, monkeypatch, body, cause):
    monkeypatch.setattr(http, "LARGEST_BODY", 100_000)
    shop()
    response = api("editor").post("/api/agents/shop/runs", content=body)
    assert (response.status_code, cause in response.json()["error"]) == (400, True)
