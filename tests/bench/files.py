"""CPU time of reading and writing files, at a usual size and at ten times that.

Run: python -m tests.bench.files
"""

import time
from functools import partial
from tempfile import TemporaryDirectory

from core import files
from core.records.folder import AgentFolder

PARAGRAPH = "Returns are <b>free</b> for 30 days, if the bicycle comes back in its box with the receipt. " * 3


def timed(label, work):
    started = time.process_time()
    result = work()
    print(f"{label:<52}{time.process_time() - started:7.3f} s")
    return result


def measure(tests, articles):
    print(f"\n{tests:,} tests, {articles:,} articles")
    rows = [[number, f"Topic {number}", f"<p>{PARAGRAPH}</p>" * 4] for number in range(articles)]
    table = files.Upload("articles.csv", files.write_table(["id", "title", "body"], rows, "csv"))
    read = timed("read a table with HTML bodies", lambda: files.read_articles([table]).articles)
    plain = [article.but(body=article.body.replace("**", "")) for article in read]
    timed("compare, same files", lambda: files.compare_articles(read, read))
    timed("compare, all markup changed", lambda: files.compare_articles(plain, read))
    case = {"customer": PARAGRAPH, "goal": PARAGRAPH, "success_criteria": ["Is kind", "Says 30 days"]}
    cases = [{"name": f"Case {number}", **case} for number in range(tests)]
    folder = AgentFolder.parse({"spec": {"settings": {"name": "shop"}, "articles": read}, "tests": cases})
    for format in ("csv", "xlsx", "yaml", "json"):
        data = timed(f"write tests.{format}", partial(files.write_tests, folder.tests, format))
        timed(f"read tests.{format}", partial(files.read_tests, files.Upload(f"tests.{format}", data)))
    with TemporaryDirectory() as path:
        timed("write the folder", lambda: files.write_agent_folder(folder, path))
        timed("read the folder", lambda: files.read_agent_folder(path))


if __name__ == "__main__":
    measure(100, 200)
    measure(1000, 2000)
