"""`sabot serve`, in Chromium and under a plain client."""

import http.client
import json
import os
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from conftest import HOSTILE, wait_until

pytestmark = pytest.mark.usefixtures("one_core")

SOURCE = "def is_adult(age):\n    return age >= 18\ndef is_old(age):\n    return age > 80\n"
# With the second mutant, the test waits for as long as the file `hold` is there.
TESTS = """
    import os, pathlib, time, own
    def test_adult(): assert own.is_adult(19)
    def test_old():
        while own.is_old(80) and pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "hold").exists():
            time.sleep(0.05)
"""
BOUNDARY = "--operator=comparison-boundary"
PATIENCE = 60_000


@contextmanager
def serving(project, *options):
    with project.start("serve", *options) as server:
        try:
            yield server.stdout.readline().strip()
            assert server.poll() is None
        finally:
            server.terminate()


def fetch(address, path="", body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc)
    if body is not None:
        headers = {"Content-Type": headers.pop("type", "application/json")} | headers
    connection.request("GET" if body is None else "POST", parts.path + path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_a_run_from_the_page(project, browser):
    project.write({"own.py": SOURCE, "test_own.py": TESTS})
    hold = project.outside / "hold"
    hold.touch()
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    mishaps = []
    page.on("pageerror", lambda error: mishaps.append(error))
    rows, card = page.get_by_role("listbox").get_by_role("option"), page.locator(".card")
    start, stop = (page.get_by_role("button", name=name, exact=True) for name in ("Run", "Stop"))
    with serving(project, BOUNDARY, "--config.timeout_seconds=200") as address:
        page.goto(address)
        start.click()
        expect(page.locator("#message")).to_have_text("1 of 2", timeout=PATIENCE)
        expect(rows).to_have_count(1)
        expect(card).to_contain_text("survived")
        stop.click()
        start.wait_for()
        assert [each["status"] for each in project.manifest["mutants"]] == ["survived", "pending"]

        hold.unlink()
        start.click()
        expect(rows).to_have_count(2, timeout=PATIENCE)
        start.wait_for()
        project.write({"test_edge.py": "import own\ndef test_edge(): assert own.is_adult(18)"})
        rows.filter(has_text=":2").click()
        page.get_by_role("button", name="Test again").click()
        expect(page.locator("#score")).to_have_text("50.0%", timeout=PATIENCE)
        start.wait_for()

        page.goto(address)
        page.get_by_label("Reason").fill(HOSTILE[:40])
        page.get_by_role("button", name="Mark as equivalent").click()
        expect(page.locator("#score")).to_have_text("100.0%", timeout=PATIENCE)
        assert project.mutants_in("is_old")[0]["reason"].endswith(HOSTILE[:40])

        project.sabot("run", BOUNDARY)
        page.goto(address + "#history")
        scores = page.locator("#history td:nth-child(2)")
        expect(scores).to_have_text(["100.0%", "0.0%"], timeout=PATIENCE)
    assert mishaps == []
    wait_until(lambda: not list(project.temporary.iterdir()))


def test_only_its_own_page_is_answered(project):
    project.write({"own.py": SOURCE, "test_own.py": TESTS})
    assert "loopback" in project.sabot("serve", "--listen=0.0.0.0:0", status=2).stderr
    with serving(project, BOUNDARY) as address:
        origin = f"http://{urlsplit(address).netloc}"
        assert urlsplit(address).hostname == "127.0.0.1"
        assert fetch(address, Origin=origin)[0] == 200
        refused = [
            fetch(origin, "/"),
            fetch(address[:-2], "/run", "{}"),
            fetch(address, Host="other.example"),
            fetch(address, "run", "{}", Origin="http://other.example"),
            fetch(address, "run", "{}", Origin="null"),
            fetch(address, "run", "{}", type="text/plain"),
            fetch(address, "run"),
            fetch(address, "accept", '{"id": "ffff", "reason": "None."}'),
        ]
        assert [status for status, _ in refused] == [403, 403, 403, 403, 403, 400, 404, 409]
        assert json.loads(fetch(address, "state?0")[1])["running"] is False
    assert not (project.root / ".sabot/runs").exists()


def test_a_folder_of_manifests(project, browser):
    project.write({"own.py": SOURCE, "test_own.py": TESTS})
    hosted = project.outside / "hosted"
    branch = hosted / "<b>shop & co" / "fix/edge"
    branch.mkdir(parents=True)
    (branch / "1.json").write_text(json.dumps(project.json("run", BOUNDARY)))
    os.utime(branch / "1.json", (1, 1))
    project.write({"test_edge.py": "import own\ndef test_edge(): assert own.is_adult(18)"})
    (branch / "2.json").write_text(json.dumps(project.json("run", BOUNDARY)))
    (branch / "3.json").write_text('{"format": 1, "mut')
    (hosted / "link").symlink_to(project.root / ".sabot/runs")
    page = browser.new_page()
    with serving(project, f"--manifests={hosted}", "--host=scores.example") as address:
        page.goto(address)
        assert "50%" in fetch(address, page.get_by_role("img").get_attribute("src")[2:])[1]
        page.get_by_role("link", name="<b>shop & co/fix/edge").click()
        expect(page.locator("#score")).to_have_text("50.0%")
        expect(page.get_by_role("button", name="Test again")).to_have_count(0)
        page.get_by_role("link", name="History").click()
        expect(page.locator("#history td:nth-child(2)")).to_have_text(["50.0%", "0.0%"])
        answers = [
            fetch(address, Host="scores.example"),
            fetch(address, Host="other.example"),
            fetch(address, "run", "{}"),
            fetch(address, "link/"),
            fetch(address, "%2e%2e/project/.sabot/runs/"),
        ]
        assert [status for status, _ in answers] == [200, 403, 405, 404, 404]
