"""`run`, `resume` and `history`."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from core.cli.client import Client, connect, step
from core.cli.folders import agent_folder, import_agent
from core.cli.following import exit_status, finish, run_options, save_junit
from core.cli.output import JunitCase, say, say_json
from core.records.base import Json
from core.records.text import fold, listed


def run(options: Namespace) -> int:
    name, tests = options.agent, options.test
    folder = agent_folder(options.agent)
    with connect() as client:
        if folder:
            name, tests = import_agent(client, folder), tests or [test.name for test in folder.tests]
        request = {**run_options(options), "tests": tests, "changed": options.changed, "note": options.note}
        started = client.call("POST", f"/agents/{step(name)}/runs", request)
        estimate = partial(client.call, "POST", f"/agents/{step(name)}/estimate", request)
        finished = finish(client, started, options, _in_words, lambda: estimate()["summary"])
        if options.html:
            options.html.parent.mkdir(parents=True, exist_ok=True)
            options.html.write_text(client.call("GET", f"/reports/{finished['id']}"), encoding="utf-8")
    if options.junit:
        save_junit(options.junit, finished["agent"], finished, _junit_cases(finished))
    return exit_status(finished)


def resume(options: Namespace) -> int:
    with connect() as client:
        resumed = client.call("POST", f"{_path(client, options.agent)}/resume")
        if resumed["job"] == "prompts":
            from core.cli.prompts import suite_in_words

            return exit_status(finish(client, resumed, options, suite_in_words))
        return exit_status(finish(client, resumed, options, _in_words))


def history(options: Namespace) -> int:
    with connect() as client:
        runs = client.call("GET", f"{_path(client, options.agent)}/runs")
    if options.json:
        say_json(runs)
        return 0
    for each in runs:
        when = each["started_at"][:16].replace("T", " ")
        state = each["status"] if each["status"] != "finished" or each["complete"] else "incomplete"
        say(f"{when} UTC  {each['title']:<14} {state:<12} {each['summary']}")
    if not runs:
        say("No runs yet.")
    return 0


def _path(client: Client, name: str) -> str:
    """Of the agent with this name, or else of the prompt suite."""

    def is_among(kind: str) -> bool:
        return any(fold(each["name"]) == fold(name) for each in client.call("GET", f"/{kind}"))

    return f"/{'suites' if not is_among('agents') and is_among('suites') else 'agents'}/{step(name)}"


def _in_words(run: Json) -> Iterator[str]:
    for result in sorted(run["results"], key=lambda result: ["pass", "error", "fail"].index(result["verdict"])):
        if result["reason"] == run["stop_reason"]:
            continue
        notes = [result["change_summary"] * (result["change"] != "new"), "carried over" * result["carried_over"]]
        if suspects := result["suspects"] + result["suspect_settings"]:
            notes.append(f"{'cause' if result['cause'] else 'suspects'}: {listed(suspects)}")
        remark = f"  ({'; '.join(filter(None, notes))})" if any(notes) else ""
        yield f"{result['verdict'].upper():<5} {_name(run, result)}{remark}"
        if result["verdict"] != "pass":
            yield f"      {result['reason']}"
    yield ""
    for fact in run["replaced_facts"]:
        for test in fact["failing_tests"]:
            yield f'"{test}" may be out of date: it expects "{fact["old"]}", which is now "{fact["new"]}".'
        if fact["summary"]:
            yield f'"{fact["old"]}" is in: {listed(fact["articles"] + fact["settings"] + fact["passing_tests"])}.'
    if run["untested_articles"]:
        yield f"Changed, with no test: {listed(run['untested_articles'])}."
    yield run["headline"]
    if not run["errors"]:
        yield ". ".join(filter(None, [run["summary"], run["steadiness"]])) + "."


def _name(run: Json, result: Json) -> str:
    return f"{result['test']} #{result['repeat']}" if run["repeats"] > 1 else str(result["test"])


def _junit_cases(run: Json) -> Iterator[JunitCase]:
    for result in run["results"]:
        chat = "\n".join(f"{message['role']}: {message['text']}" for message in result["transcript"])
        yield JunitCase(_name(run, result), result["verdict"], result["reason"], chat)
