"""How often the advice speaks, and what it says, on files of tests.

python -m tests.bench.advice FOLDER_OR_FILE...
"""

import sys
from collections import Counter
from pathlib import Path

from core.authoring.advice import advise
from core.files import Upload, read_agent_folder, read_tests
from core.records.agent import AgentSettings

if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        if path.is_dir():
            folder = read_agent_folder(path)
            settings, tests = folder.spec.settings, folder.tests
        else:
            settings, tests = (AgentSettings(name="shop", tools=("orders",)), read_tests(Upload.from_path(path)).tests)
        given = {test.name: advice for test in tests if (advice := advise(test, settings))}
        kinds = Counter(one.kind for advice in given.values() for one in advice)
        print(f"{path}: {len(given)} of {len(tests)} tests {dict(kinds)}")
        for name, advice in given.items():
            print(*(f"  {name}: {one.text}" for one in advice), sep="\n")
