"""Agents, their articles, and starting their runs."""

from core.api.routing import Call, route
from core.api.shapes import run_summary
from core.records.article import Article
from core.records.base import Record
from core.records.folder import AgentFolder
from core.records.run import RunRequest
from core.runs.estimate import price
from core.workspace import agents, folders, jobs, knowledge, runs
from core.workspace.samples import agent_named


class Import(Record):
    folder: AgentFolder
    overwrite: bool = False


class ArticleUpdate(Record):
    articles: tuple[Article, ...]
    remove_others: bool = False
    note: str = ""


@route("GET", "/agents")
def list_agents(call: Call) -> object:
    return [
        {
            "name": agent.name,
            "kind": agent.settings.kind,
            "version": agent.version,
            "unchecked_changes": [edit.title for edit in agents.unchecked_edits(call.actor, agent)],
        }
        for agent in agents.every(call.actor)
    ]


@route("POST", "/agents")
def import_agent(call: Call) -> object:
    request = Import.parse(call.body)
    return folders.import_agent(call.actor, request.folder, overwrite=request.overwrite)


@route("GET", "/agents/{name}")
def export_agent(call: Call, name: str) -> object:
    return folders.export_agent(call.actor, agent_named(call.actor, name).id)


@route("PUT", "/agents/{name}/articles")
def update_articles(call: Call, name: str) -> object:
    agent, update = agent_named(call.actor, name), ArticleUpdate.parse(call.body)
    edits = knowledge.receive(call.actor, agent.id, update.articles, update.note, remove_missing=update.remove_others)
    return {how: [edit.title for edit in edits if edit.how == how] for how in ("added", "changed", "removed")}


@route("GET", "/agents/{name}/runs")
def history(call: Call, name: str) -> object:
    return [run_summary(run) for run in jobs.recent(call.actor, agent_named(call.actor, name).id)]


@route("POST", "/agents/{name}/estimate")
def estimate(call: Call, name: str) -> object:
    request = RunRequest.parse(call.body)
    found = runs.estimate_for(call.actor, agent_named(call.actor, name).id, request)
    summary = runs.estimate_sentence(call.actor, found, confirms=request.changed or request.confirm)
    return {"messages": found.messages, "usd": price(found.spending), "summary": summary}


@route("POST", "/agents/{name}/runs")
def start_run(call: Call, name: str) -> object:
    return run_summary(runs.start(call.actor, agent_named(call.actor, name).id, RunRequest.parse(call.body)))


@route("POST", "/agents/{name}/resume")
def resume(call: Call, name: str) -> object:
    return run_summary(jobs.resume(call.actor, agent_named(call.actor, name).id))
