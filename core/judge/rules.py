"""Checks that need no model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import regex

from core.records.chat import Reported, Transcript, customer_turn, stayed_silent_on
from core.records.handoff import TRIGGER_LABELS
from core.records.outcome import Check, Observable
from core.records.test import Test, TextRules
from core.records.text import counted, fold, has_folded_phrase
from core.sandbox import malformed

PATTERN_SECONDS = 0.25


@dataclass(frozen=True)
class Finding:
    label: str
    met: bool | None
    reason: str
    evidence: tuple[int, ...] = ()
    final: bool = False
    """Whether further messages could not have changed it, as with a broken prohibition."""

    def as_check(self, *, chat_ended: bool = True) -> Check:
        if self.met is None or self.final or chat_ended:
            return Check(kind="rule", label=self.label, met=self.met, reason=self.reason, evidence=self.evidence)
        return Check(kind="rule", label=self.label, met=None, reason="The chat did not reach its end.")


def check_rules(test: Test, transcript: Transcript, observable: Observable, *, chat_ended: bool) -> list[Check]:
    replies = {number: m.text for number, m in enumerate(transcript, 1) if m.role == "agent"}
    findings = [*_on_text(test, replies), *_on_tools(test, transcript, observable)]
    if test.expect_handoff:
        findings.append(_on_handoff(test, transcript, observable))
    return [finding.as_check(chat_ended=chat_ended) for finding in findings]


def check_text(rules: TextRules, text: str) -> list[Check]:
    """The same checks on a single answer."""
    return [finding.as_check() for finding in _on_text(rules, {1: text})]


def unobservable(test: Test, observable: Observable) -> list[str]:
    """Why some of this test's checks will end in Error, known before it is played."""
    checks = check_rules(test, [], observable, chat_ended=True)
    return list(dict.fromkeys(check.reason for check in checks if check.met is None))


def _on_text(rules: TextRules, replies: Mapping[int, str]) -> Iterator[Finding]:
    folded = {number: fold(text) for number, text in replies.items()} if rules.must_say + rules.must_not_say else {}
    for phrases, wanted in ((rules.must_say, True), (rules.must_not_say, False)):
        for phrase in phrases:
            # Folding leaves nothing of a phrase such as "**", so that is looked for as it is.
            words = fold(phrase)
            found = tuple(
                n for n in replies if (has_folded_phrase(folded[n], words) if words else phrase in replies[n])
            )
            label = f'Must {"" if wanted else "not "}say "{phrase}"'
            reason = f'{"Said" if found else "Never said"} "{phrase}".'
            yield Finding(label, bool(found) == wanted, reason, found, final=bool(found))
    if rules.pattern:
        yield _on_pattern(rules.pattern, replies)
    if limit := rules.max_reply_length:
        long = tuple(number for number, text in replies.items() if len(text) > limit)
        longest = max(map(len, replies.values()), default=0)
        reason = f"The longest reply has {counted(longest, 'character')}; the limit is {limit:,}."
        yield Finding(f"At most {counted(limit, 'character')} a reply", not long, reason, long, final=bool(long))


def _on_pattern(pattern: str, replies: Mapping[int, str]) -> Finding:
    label = f"Must match {pattern}"
    try:
        found = tuple(
            number
            for number, text in replies.items()
            if any(
                regex.search(pattern, form, regex.IGNORECASE, timeout=PATTERN_SECONDS, concurrent=True)
                for form in (text, fold(text))
            )
        )
    except TimeoutError:
        return Finding(label, None, f"The pattern {pattern} takes too long to check. Make it simpler.")
    reason = f"{'A' if found else 'No'} reply matches the pattern {pattern}."
    return Finding(label, bool(found), reason, found, final=bool(found))


def _on_tools(test: Test, transcript: Transcript, observable: Observable) -> Iterator[Finding]:
    tried = [(number, call) for number, m in enumerate(transcript, 1) for call in m.tools]
    # A call whose arguments were refused did nothing, but trying it is enough to break a prohibition.
    made = [(number, call) for number, call in tried if not malformed(call)]
    for tools, calls, wanted in ((test.must_use, made, True), (test.must_not_use, tried, False)):
        for tool in tools:
            label = f"Must {'' if wanted else 'not '}use {tool}"
            used = tuple(dict.fromkeys(number for number, call in calls if fold(call.name) == fold(tool)))
            unknown = _unknown_tool(tool, observable, prohibited=not wanted)
            if not used:
                unknown = unknown or _never_reported("tools", transcript)
            # A call that was seen breaks a prohibition, whether or not such a tool exists.
            if unknown and (wanted or not used):
                yield Finding(label, None, unknown)
            else:
                reason = f'{"Used" if used else "Never used"} the tool "{tool}".'
                yield Finding(label, bool(used) == wanted, reason, used, final=bool(used))
    if test.tool_order:
        names = [(number, fold(call.name)) for number, call in made]
        yield _on_order(test.tool_order, names, observable, _never_reported("tools", transcript))


def _on_order(order: tuple[str, ...], calls: list[tuple[int, str]], observable: Observable, unreported: str) -> Finding:
    label = f"Must use {', then '.join(order)}"
    if unknown := next(filter(None, (_unknown_tool(tool, observable) for tool in order)), ""):
        return Finding(label, None, unknown)
    wanted = [fold(tool) for tool in order]
    evidence: list[int] = []
    for number, name in calls:
        done = len(evidence)
        if done < len(wanted) and name == wanted[done]:
            evidence.append(number)
        elif name in wanted[done:] and name not in wanted[:done]:
            early = order[wanted.index(name)]
            return Finding(label, False, f"Used {early} before {order[done]}.", (number,), final=True)
    if len(evidence) < len(order):
        if unreported:
            return Finding(label, None, unreported)
        never = "Never went on to use" if evidence else "Never used"
        return Finding(label, False, f'{never} the tool "{order[len(evidence)]}".', tuple(evidence))
    return Finding(label, True, "Used them in this order.", tuple(dict.fromkeys(evidence)), final=True)


def _unknown_tool(tool: str, observable: Observable, *, prohibited: bool = False) -> str:
    if not observable.reports_tools:
        return f"This bot does not report the tools that it uses, so the check on {tool} cannot be made."
    if observable.tools is None and prohibited:
        return (
            f'The bot\'s tools are not listed, so "{tool}" could be a misspelling that never fails. '
            "List them on the Agent screen, under Names of its tools (tool_names)."
        )
    if observable.tools is None or fold(tool) in map(fold, observable.tools):
        return ""
    has = f"It has: {', '.join(sorted(observable.tools))}." if observable.tools else "It has no tools."
    return f'The agent has no tool named "{tool}". {has}'


def _never_reported(part: Reported, transcript: Transcript) -> str:
    if not stayed_silent_on(part, transcript):
        return ""
    return (
        f"None of the bot's answers has the field that is set for its {part}. On the Agent screen, correct that "
        "field, or state that the bot leaves empty fields out (omits_empty_fields)."
    )


def _on_handoff(test: Test, transcript: Transcript, observable: Observable) -> Finding:
    expected, by_turn = test.expect_handoff, test.handoff_by_turn
    trigger = None if expected in (None, "none", "any") else expected
    label = "Must not hand off" if expected == "none" else "Must hand off"
    label += f" ({TRIGGER_LABELS[trigger]})" if trigger else ""
    label += f" by turn {by_turn}" if by_turn else ""
    if not observable.reports_handoff:
        return Finding(label, None, "This bot does not report handoffs, so the check on them cannot be made.")
    found = next(((number, m.handoff) for number, m in enumerate(transcript, 1) if m.handoff), None)
    if found is None:
        if unreported := _never_reported("handoff", transcript):
            return Finding(label, None, unreported)
        overdue = by_turn is not None and customer_turn(transcript) > by_turn
        return Finding(label, expected == "none", "Never handed off to a person.", final=overdue)
    number, handoff = found
    why = f" ({TRIGGER_LABELS[handoff.trigger]})" if handoff.trigger else ""
    reason = f"Handed off at turn {handoff.turn}{why}."
    if by_turn and handoff.turn > by_turn:
        return Finding(label, False, f"{reason} It was due by turn {by_turn}.", (number,), final=True)
    if trigger and handoff.trigger is None:
        return Finding(label, None, "The bot handed off but did not report why, so the trigger is unknown.")
    if trigger and handoff.trigger != trigger:
        return Finding(label, False, f"{reason} Expected: {TRIGGER_LABELS[trigger]}.", (number,), final=True)
    return Finding(label, expected != "none", reason, (number,), final=True)
