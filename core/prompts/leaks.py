"""Cases that also stand in a prompt. The model has been given their answers, so they prove nothing."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz

from core.records.suite import Case, SuiteSettings, choice_key
from core.records.text import fold, has_folded_phrase

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~¡¿…。、，！？「」]")
_EXAMPLE_EDGE = re.compile(r"[\n\t\"“”«»「」`:;|→=()<>]|(?<!\w)['‘]|['’](?!\w)")
# A text this short is easily part of an ordinary instruction.
_FEW_WORDS, _FEW_LETTERS = 3, 20
_SENTENCE_LETTERS = 30
# Likeness, out of 100. In a phrase, one other word makes another question.
_ALIKE_AS_SENTENCE, _ALIKE_AS_PHRASE = 86, 92


def leaking_versions(settings: SuiteSettings, versions: Iterable[str], cases: Iterable[Case]) -> dict[str, list[str]]:
    """For each case that leaks, by key, the versions that it stands in. Descriptions are sent too."""
    descriptions = [field.description for field in settings.output.values()]
    prompts = {name: _searchable("\n".join([settings.versions[name], *descriptions])) for name in versions}
    # A prompt names its choices without giving a case away.
    choices = {choice_key(choice) for field in settings.output.values() for choice in field.choices}
    return {
        case.key: found
        for case in cases
        if (found := [name for name, prompt in prompts.items() if prompt.holds(case.input)])
        and choice_key(case.input) not in choices
    }


class _Searchable:
    def __init__(self, prompt: str) -> None:
        self._words = _words(prompt)
        self._examples = set(map(_words, _EXAMPLE_EDGE.split(prompt)))
        self._known: dict[str, bool] = {}

    def holds(self, message: str) -> bool:
        if message not in self._known:
            self._known[message] = bool(words := _words(message)) and self._holds(words)
        return self._known[message]

    def _holds(self, words: str) -> bool:
        if len(words.split()) < _FEW_WORDS and len(words) < _FEW_LETTERS:
            return words in self._examples
        # Given the longer text first, partial_ratio would look for the prompt in the case.
        likeness = fuzz.partial_ratio if len(words) < len(self._words) else fuzz.ratio
        enough = _ALIKE_AS_SENTENCE if len(words) >= _SENTENCE_LETTERS else _ALIKE_AS_PHRASE
        return has_folded_phrase(self._words, words) or bool(likeness(words, self._words, score_cutoff=enough))


# The screen asks again at every click.
_searchable = lru_cache(maxsize=32)(_Searchable)


def _words(text: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", fold(text).replace("'", "")).split())
