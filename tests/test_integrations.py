"""The GitHub Action against a mock of the API, and the recipes for other machines."""

import base64
import gzip
import json
import os
import re
import shutil
import subprocess
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from conftest import SABOT, TOOLS
from oracle import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
RECIPES = REPOSITORY / "integrations"
OLD = "\ndef is_old(age):\n    return age > 80\n"


class Api(BaseHTTPRequestHandler):
    def answer(self):
        hub, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        route = f"{self.command} {url.path.removeprefix('/repos/shop/ages/')}"
        status, result = 200, {}
        if self.command != "GET" and self.headers["Authorization"] != "Bearer may-write":
            status = 403
        elif route == "GET issues/7/comments":
            page, length = (int(parse_qs(url.query)[key][0]) for key in ("page", "per_page"))
            result = [{"id": n, "body": text} for n, text in enumerate(hub.comments)][
                (page - 1) * length :
            ][:length]
        elif route == "POST issues/7/comments":
            hub.comments.append(body["body"])
        elif route.startswith("PATCH issues/comments/"):
            hub.comments[int(route.rpartition("/")[2])] = body["body"]
        elif route == "POST code-scanning/sarifs" and body["ref"] and body["commit_sha"]:
            hub.sarifs.append(json.loads(gzip.decompress(base64.b64decode(body["sarif"]))))
        else:
            status = 422
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(result).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(project):
    """A pull request, with GitHub's stores of comments, alerts, caches and artifacts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever).start()
        server.comments, server.sarifs, server.jobs = ["Looks good"] * 150, [], 0
        server.cache, server.artifacts = project.outside / "cache", project.outside / "artifacts"
        project.copy("plain").commit().tool("git", "branch", "base")
        project.write({"age.py": (project.root / "age.py").read_text() + OLD}).commit()
        yield server
        server.shutdown()


def expand(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), str(text))


def holds(condition, context):
    terms = (
        re.fullmatch(r"(\S+) ([=!])= '(.*)'", each)
        for each in condition.split(" && ")
        if each != "always()"
    )
    return all((context.get(term[1], "") == term[3]) == (term[2] == "=") for term in terms)


def use(action, given, hub, checkout):
    """What GitHub's own actions do."""
    if action == "actions/cache":
        os.makedirs(given["path"])
        os.symlink(SABOT, f"{given['path']}/sabot")
    elif action == "actions/cache/save":
        hub.cache.mkdir(exist_ok=True)
        for path in checkout.glob(given["path"]):
            shutil.copy(path, hub.cache)
    elif action == "actions/cache/restore" and hub.cache.exists():
        shutil.copytree(hub.cache, (checkout / given["path"]).parent)
    elif action == "actions/upload-artifact":
        shutil.copytree(given["path"], hub.artifacts / given["name"], dirs_exist_ok=True)
    elif action == "actions/download-artifact":
        for path in hub.artifacts.glob(given["pattern"]):
            shutil.copytree(path, f"{given['path']}/{path.name}")


def run_action(project, hub, **inputs):
    """Takes its steps in a shallow checkout. Returns the status, the log and the job's folder."""
    hub.jobs += 1
    job = project.outside / f"job-{hub.jobs}"
    project.tool("git", "clone", "--quiet", "--depth=1", project.root.as_uri(), job / "checkout")
    (job / "event").write_text(json.dumps({"pull_request": {"number": 7}}))
    (job / "path").touch()
    inputs = {"token": "may-write"} | {
        key.replace("_", "-"): value for key, value in inputs.items()
    }
    context = {
        f"inputs.{key}": inputs.get(key, each.get("default", ""))
        for key, each in ACTION["inputs"].items()
    }
    context |= {"runner.temp": str(job), "github.job": "test"}
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=project.root, text=True)
    github = {
        "ACTION_PATH": REPOSITORY, "API_URL": f"http://127.0.0.1:{hub.server_port}",
        "EVENT_PATH": job / "event", "JOB": "test", "OUTPUT": job / "output", "PATH": job / "path",
        "REF": "refs/pull/7/merge", "REPOSITORY": "shop/ages", "RUN_ID": hub.jobs, "SERVER_URL": "",
        "BASE_REF": "base", "SHA": commit.strip(), "STEP_SUMMARY": job / "summary",
    }  # fmt: skip
    env = project.env | {f"GITHUB_{key}": str(value) for key, value in github.items()}
    env |= {"RUNNER_TEMP": str(job), "no_proxy": "127.0.0.1"}
    log = ""
    for step in ACTION["runs"]["steps"]:
        if not holds(step.get("if", "always()"), context):
            continue
        values = {
            key: expand(value, context)
            for key, value in step.get("with", step.get("env", {})).items()
        }
        if "uses" in step:
            use(step["uses"].partition("@")[0], values, hub, job / "checkout")
            continue
        (job / "output").write_text("")
        path = ":".join([*(job / "path").read_text().split(), env["PATH"]])
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=job / "checkout",
            env=env | values | {"PATH": path},
            capture_output=True,
            text=True,
        )
        log += done.stdout + done.stderr
        outputs = (line.split("=", 1) for line in (job / "output").read_text().splitlines())
        context |= {f"steps.{step.get('id')}.outputs.{key}": value for key, value in outputs}
        if done.returncode:
            break
    return done.returncode, log, job


def test_the_action_on_a_pull_request(project, hub):
    status, log, job = run_action(project, hub, fail_under="0.5")
    assert status == 1, log
    assert "::warning file=age.py" in log
    assert "Score: 0.0%" in hub.comments[150]
    assert "is_adult" not in hub.comments[150]
    assert "Score: 0.0%" in (job / "summary").read_text()
    assert hub.sarifs[0]["runs"][0]["results"]
    assert (hub.artifacts / "sabot-reports-test/report.html").exists()

    status, log, _ = run_action(project, hub)
    assert (status, len(hub.comments)) == (0, 151), log
    assert "reused)" in hub.comments[150]


def test_the_action_on_a_fork(project, hub):
    project.write({"other.toml": 'categories = ["boundary"]'}).commit()
    status, log, job = run_action(project, hub, token="may-read", config="other.toml", since="")
    assert (status, len(hub.comments), hub.sarifs) == (0, 150, []), log
    assert "::notice::No comment" in log
    assert "age.py:2:" in (job / "summary").read_text()


def test_the_action_on_a_matrix(project, hub):
    for shard in ("1/2", "2/2"):
        status, log, _ = run_action(project, hub, shard=shard, since="")
        assert (status, len(hub.comments)) == (0, 150), log
    status, log, _ = run_action(project, hub, merge="true")
    assert status == 0, log
    assert project.sabot("run", "--format=markdown").stdout.splitlines()[0] in hub.comments[150]


def test_the_action_fails_with_the_tests(project, hub):
    project.write({"test_broken.py": "def test_broken(): assert False"}).commit()
    assert run_action(project, hub)[0] == 3


def test_actionlint(project):
    # It reads an action only for its inputs, so the steps are also put into a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    jobs = {"own": {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}}
    workflows = {path.name: path.read_text() for path in RECIPES.glob("github/*.yml")}
    workflows["steps.yml"] = yaml.safe_dump(
        {"on": {"workflow_call": {"inputs": inputs}}, "jobs": jobs}
    )
    project.write({f".github/workflows/{name}": text for name, text in workflows.items()})
    project.write({"sabot/action.yml": (REPOSITORY / "action.yml").read_text()}).commit()
    project.tool(TOOLS / "actionlint/bin/actionlint")


def with_sabot(project, **variables):
    return replace(
        project, env=project.env | variables | {"PATH": f"{SABOT.parent}:{project.env['PATH']}"}
    )


def test_the_gitlab_recipe(project):
    job = yaml.safe_load((RECIPES / "gitlab/gitlab-ci.yml").read_text())["sabot"]
    project.copy("plain").commit().write({"age.py": (project.root / "age.py").read_text() + OLD})
    with pytest.raises(subprocess.CalledProcessError, match="exit status 1"):
        with_sabot(project, CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD").tool("sh", "-c", *job["script"])
    assert all(
        any(project.root.glob(path)) for path in job["artifacts"]["paths"] + job["cache"]["paths"]
    )


@pytest.mark.toolchains
def test_the_kubernetes_recipe(project):
    spec = yaml.safe_load((RECIPES / "kubernetes/job.yml").read_text())["spec"]
    (container,) = spec["template"]["spec"]["containers"]
    variables = {each["name"]: each["value"] for each in container["env"]} | {
        "RESULTS": str(project.outside)
    }
    for index in range(spec["completions"]):
        with_sabot(project.copy("plain"), **variables, JOB_COMPLETION_INDEX=str(index)).tool(
            *container["command"]
        )
    merged = project.json("merge", *project.outside.glob("shard-*.json"))
    assert merged["summary"] == project.json("run")["summary"]
