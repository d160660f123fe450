"""`prompts`, and importing a prompt suite."""

from argparse import Namespace
from collections.abc import Iterator

from core.cli.client import Client, connect, step
from core.cli.folders import folder_named
from core.cli.following import exit_status, finish, run_options, save_junit
from core.cli.output import JunitCase, tell
from core.files.suites import read_suite_folder
from core.records.base import Json
from core.records.suite import SuiteFolder
from core.records.text import counted, listed, shorten
from core.runs.estimate import dollars

_LISTED_AT_MOST = 20


def run_suite(options: Namespace) -> int:
    path = folder_named(options.suite, "suite")
    folder = read_suite_folder(path) if path else None
    request = {**run_options(options), "holdout": options.holdout}
    with connect() as client:
        name = _import(client, folder) if folder else options.suite
        if folder:
            request["cases"] = [case.key for case in folder.suite.cases]
        estimate = client.call("POST", f"/suites/{step(name)}/estimate", request)
        tell(f"{estimate['summary']}. Estimated cost: {dollars(estimate['usd'])}.")
        finished = finish(client, client.call("POST", f"/suites/{step(name)}/runs", request), options, suite_in_words)
    if options.junit:
        save_junit(options.junit, finished["suite"], finished, _junit_cases(finished))
    return exit_status(finished)


def import_suite_folder(options: Namespace) -> int:
    folder = read_suite_folder(options.folder)
    with connect() as client:
        _import(client, folder, overwrite=options.overwrite)
    return 0


def _import(client: Client, folder: SuiteFolder, *, overwrite: bool = False) -> str:
    for notice in folder.notices:
        tell(notice)
    imported = client.call("POST", "/suites", {"suite": folder.suite, "overwrite": overwrite})
    made = f"{counted(imported['cases_changed'], 'case')} new or changed" if imported["changed"] else "no change"
    tell(f'Imported "{imported["suite"]}": {made}.')
    if imported["versions_removed"]:
        tell(f"Versions removed: {listed(imported['versions_removed'])}.")
    return str(imported["suite"])


def suite_in_words(run: Json) -> Iterator[str]:
    for variant in run["variants"]:
        if variant["version"] == run["variants"][-1]["version"] and not run["stop_reason"]:
            yield from _failures(variant)
    for leak in run["leaks"][:_LISTED_AT_MOST]:
        yield f"LEAK  {shorten(leak, 100)}"
    yield ""
    for variant in run["variants"]:
        facts = [variant["summary"], f"{len(variant['fragile']):,} flaky" * bool(variant["fragile"])]
        if variant["median_seconds"] is not None:
            facts += [f"{variant['median_seconds']:.2f} s an answer", f"cost {dollars(variant['usd'])}"]
        yield f"{variant['version']} on {variant['model']}: {'; '.join(filter(None, facts))}"
    yield from run["findings"]
    yield run["headline"]


def _failures(variant: Json) -> Iterator[str]:
    cases = [case for case in variant["cases"] if case["verdict"] != "pass" and case["input"]]
    cases.sort(key=lambda case: (not case["failed"], case["passed"]))
    for case in cases[:_LISTED_AT_MOST]:
        yield f"{case['verdict'].upper():<5} [{variant['label']}] {shorten(case['input'], 100)}"
        yield f"      {_why(case)}"
    if more := len(cases[_LISTED_AT_MOST:]):
        yield f"And {more:,} more. See them all in the dashboard, or with --json."


def _why(case: Json) -> str:
    reason = case["reason"] or "This case is held out, so it is not shown."
    flaky = f" Flaky: passed {case['passed']} of {case['passed'] + case['failed']}."
    return f"{reason}{flaky if case['passed'] and case['failed'] else ''}"


def _junit_cases(run: Json) -> Iterator[JunitCase]:
    for variant in run["variants"]:
        for number, case in enumerate(variant["cases"], 1):
            name = f"{variant['label']}, case {number}: {shorten(case['input'] or 'held out', 100)}"
            detail = f"input: {case['input']}\nexpected: {case['expected']}\ngot: {case['got']}"
            yield JunitCase(name, case["verdict"], _why(case), detail if case["input"] else "")
