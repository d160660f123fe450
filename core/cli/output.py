"""What commands print. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

T = TypeVar("T")

_MISTAKES_SHOWN = 10
# Chats and names must not be able to move the cursor, or to break an XML file.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def plain(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(plain(text))


def first_few(mistakes: Sequence[T]) -> Iterator[T]:
    """Those to print. Once they are printed, it says how many more there are."""
    yield from mistakes[:_MISTAKES_SHOWN]
    if hidden := len(mistakes[_MISTAKES_SHOWN:]):
        say(f"  And {hidden:,} more: --json lists them all.")


def tell(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(value))


@dataclass(frozen=True)
class JunitCase:
    name: str
    verdict: Literal["pass", "fail", "error"]
    reason: str = ""
    detail: str = ""


def write_junit(file: Path, suite_name: str, cases: Iterable[JunitCase]) -> None:
    """Errors stay apart from failures."""
    from xml.etree.ElementTree import Element, ElementTree, SubElement

    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=plain(suite_name))
    for case in cases:
        element = SubElement(suite, "testcase", classname=plain(suite_name), name=plain(case.name))
        if case.verdict != "pass":
            kind = "failure" if case.verdict == "fail" else "error"
            SubElement(element, kind, message=plain(case.reason)).text = plain(case.detail)
    for attribute, tag in (("tests", "testcase"), ("failures", "*/failure"), ("errors", "*/error")):
        suite.set(attribute, str(len(suite.findall(tag))))
    file.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)
