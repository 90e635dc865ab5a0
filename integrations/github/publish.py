"""Keeps one comment on the pull request up to date, and uploads SARIF.

usage: publish.py REPORTS_FOLDER

Neither is worth failing a job for: a fork's pull request has no right to write.
"""

import base64
import gzip
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

PAGE_LENGTH = 100
SECONDS = 60


def call(method: str, path: str, body: object = None) -> Any:
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}"
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Accept": "application/vnd.github+json"}, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urlopen(request, timeout=SECONDS) as response:
        return json.load(response)


def comments_on(number: int) -> Iterator[Any]:
    for page in count(1):
        found = call("GET", f"issues/{number}/comments?per_page={PAGE_LENGTH}&page={page}")
        yield from found
        if len(found) < PAGE_LENGTH:
            return


def job_name() -> str:
    """Tells apart the comments and the alerts of several projects in one repository."""
    place = f"{os.environ['GITHUB_JOB']} {os.environ['INPUT_FOLDER']}"
    return f"sabot-{hashlib.sha256(place.encode()).hexdigest()[:8]}"


def comment(reports: Path) -> None:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    if "pull_request" not in event:
        return
    number, mark = event["pull_request"]["number"], f"<!-- {job_name()} -->\n"
    run = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}".format(
        **os.environ
    )
    text = (reports / "report.md").read_text(encoding="utf-8")
    body = {"body": f"{mark}{text}\n[The full report]({run}) is attached to the run.\n"}
    own = next((each for each in comments_on(number) if each["body"].startswith(mark)), None)
    if own:
        call("PATCH", f"issues/comments/{own['id']}", body)
    else:
        call("POST", f"issues/{number}/comments", body)


def upload_sarif(reports: Path) -> None:
    sarif = json.loads((reports / "report.sarif").read_bytes())
    sarif["runs"][0]["automationDetails"] = {"id": f"{job_name()}/"}
    packed = base64.b64encode(gzip.compress(json.dumps(sarif).encode())).decode()
    place = {"commit_sha": os.environ["GITHUB_SHA"], "ref": os.environ["GITHUB_REF"]}
    call("POST", "code-scanning/sarifs", {**place, "sarif": packed})


def attempt(step: Callable[[Path], None], what: str, permission: str) -> None:
    try:
        step(Path(sys.argv[1]))
    except OSError as error:
        if isinstance(error, HTTPError) and error.code in (401, 403, 404):
            print(f"::notice::No {what}: that takes a token with `{permission}: write`")
        else:
            print(f"::warning::No {what}: {error}")


if __name__ == "__main__":
    attempt(comment, "comment", "pull-requests")
    attempt(upload_sarif, "code scanning alerts", "security-events")
