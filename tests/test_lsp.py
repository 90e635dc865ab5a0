"""The language server, in a real Neovim that is set up as the manual says."""

import json
import re
import subprocess

import pytest

from conftest import TOOLS, wait_until
from oracle import REPOSITORY

pytestmark = pytest.mark.usefixtures("one_core")

NVIM = TOOLS / "nvim/bin/nvim"
AGE = """\
def is_adult(age):
    return "😀" and age >= 18


def is_senior(age):
    return age >= 65
"""
TESTS = """
    import os, time
    from age import is_adult, is_senior
    def test_ages():
        assert is_adult(30) and not is_adult(3) and is_senior(70) and not is_senior(30)
        time.sleep(60 * os.path.exists("slow"))
"""
SETTINGS = 'operators = ["comparison-boundary", "comparison-negation"]'
BOUNDARY = "No test fails when `>=` becomes `>`"


class Editor:
    def __init__(self, socket):
        self.socket = socket

    def lua(self, code):
        wrapped = f"vim.json.encode({{(function() {code} end)()}})"
        call = [NVIM, "--headless", "--clean", "--server", self.socket, "--remote-expr"]
        answer = subprocess.check_output([*call, f"luaeval({json.dumps(wrapped)})"], timeout=60)
        return next(iter(json.loads(answer)), None)

    def keys(self, keys):
        self.lua(f"vim.api.nvim_feedkeys(vim.keycode([==[{keys}]==]), 'xt', false)")

    def marks(self):
        found = self.lua("return vim.diagnostic.get(0)")
        return sorted((each["lnum"] + 1, each["col"], each["message"]) for each in found)

    def lenses(self):
        found = self.lua("return vim.lsp.codelens.get({bufnr = 0})")
        by_line = {each["lens"]["range"]["start"]["line"]: each["lens"] for each in found}
        return [by_line[line]["command"]["title"] for line in sorted(by_line)]

    def lenses_on_request(self):
        """Once a buffer has been edited, Neovim 0.12.2 heeds no call to refresh its lenses."""
        request = (
            "0, 'textDocument/codeLens', {textDocument = {uri = vim.uri_from_bufnr(0)}}, 20000"
        )
        found = self.lua(f"return vim.lsp.buf_request_sync({request})[1].result")
        return [lens["command"]["title"] for lens in found]

    def text(self):
        return self.lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)")

    def act(self, line, title):
        chosen = f"function(action) return vim.startswith(action.title, '{title}') end"
        self.keys(f"{line}G")
        self.lua(f"vim.lsp.buf.code_action({{filter = {chosen}, apply = true}})")


@pytest.fixture
def editor(project, jvm_tools):
    project.write({"age.py": AGE, "test_age.py": TESTS, "sabot.toml": SETTINGS})
    manual = (REPOSITORY / "docs/editors.md").read_text()
    (project.outside / "init.lua").write_text(re.search(r"```lua\n(.*?)```", manual, re.S)[1])
    socket = project.outside / "socket"
    flags = ("--headless", "--clean", "-n", "-u", project.outside / "init.lua", "--listen", socket)
    env = project.env | {"XDG_STATE_HOME": str(project.outside)}
    with subprocess.Popen([NVIM, *flags, "age.py"], cwd=project.root, env=env) as process:
        try:
            wait_until(socket.exists)
            yield Editor(socket)
        finally:
            process.terminate()


def test_results_come_in_and_follow_edits(project, editor):
    wait_until(lambda: editor.lenses() == ["sabot: test 2 mutants"] * 2)
    editor.keys("1Ggrx")
    column = len('    return "😀" and age '.encode())
    wait_until(lambda: editor.marks() == [(2, column, BOUNDARY)])
    wait_until(lambda: editor.lenses() == ["sabot: 50%, 1 of 2 detected", "sabot: test 2 mutants"])

    editor.keys("2Gf>K")
    floating = "vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)"
    wait_until(lambda: editor.lua("return vim.b.lsp_floating_preview"))
    assert '+ return "😀" and age > 18' in editor.lua(
        f"return vim.fn.getbufline({floating}, 1, '$')"
    )

    project.sabot("run")
    wait_until(lambda: [line for line, _, _ in editor.marks()] == [2, 6])
    editor.keys("ggOdef is_new():<CR>return 1<Esc>")
    wait_until(lambda: [line for line, _, _ in editor.marks()] == [4, 8])
    editor.keys("4GA + 0<Esc>")
    wait_until(lambda: [line for line, _, _ in editor.marks()] == [8])
    wait_until(lambda: editor.lenses()[0] == "sabot: edited; save to test it")
    editor.keys(":write<CR>")
    wait_until(
        lambda: (
            editor.lenses_on_request() == ["sabot: test 2 mutants", "sabot: 50%, 1 of 2 detected"]
        )
    )


def test_a_survivor_is_applied_skipped_and_tested_again(project, editor):
    project.sabot("run")
    wait_until(lambda: len(editor.marks()) == 2)
    editor.act(2, "Apply the mutant")
    wait_until(lambda: editor.text()[1] == '    return "😀" and age > 18')
    editor.keys("u")
    wait_until(lambda: len(editor.marks()) == 2)

    editor.act(2, "Skip the mutant")
    wait_until(lambda: editor.text()[1] == "    # sabot: skip[comparison-boundary]")
    editor.keys(":write<CR>")
    wait_until(lambda: editor.lenses_on_request()[0] == "sabot: test 1 mutant")
    assert [line for line, _, _ in editor.marks()] == [7]

    project.write({"test_more.py": "import age\ndef test_edge(): assert age.is_senior(65)\n"})
    editor.act(7, "Test the mutant again")
    wait_until(lambda: editor.lenses_on_request()[1] == "sabot: 100%, 2 of 2 detected")
    wait_until(lambda: editor.marks() == [])


def test_a_run_is_cancelled_and_another_follows(project, editor):
    project.write({"slow": ""})
    wait_until(editor.lenses)
    editor.act(1, "Test the mutants of this file")
    wait_until(lambda: any(project.temporary.iterdir()) and "cancel" in editor.lenses()[0])
    editor.keys("1Ggrx")
    wait_until(lambda: editor.lenses() == ["sabot: test 2 mutants"] * 2, seconds=30)
    assert not any(project.temporary.glob("sabot-*"))
    (project.root / "slow").unlink()
    editor.act(1, "Test the mutants of this file")
    wait_until(lambda: len(editor.marks()) == 2)


def framed(*texts):
    return "".join(f"Content-Length: {len(text)}\r\n\r\n{text}" for text in texts)


def test_bad_messages_are_refused_and_the_server_goes_on(project):
    def request(method, **params):
        return json.dumps({"id": 1, "method": method, "params": params})

    messages = framed(
        "{",
        "[]",
        request("shutdown"),
        request("initialize"),
        request("textDocument/hover", textDocument=3),
        request("textDocument/rename"),
        request("workspace/executeCommand", command="sabot.rerun", arguments=[4]),
        request("shutdown"),
        '{"method": "exit"}',
    )
    with project.start("lsp", stdin=subprocess.PIPE) as server:
        output, _ = server.communicate(messages)
    answers = map(json.loads, re.split(r"Content-Length: \d+\s+", output)[1:])
    codes = [each.get("error", {}).get("code") for each in answers if "id" in each]
    assert codes == [-32700, -32600, -32002, None, None, -32601, -32803, None]
    assert server.returncode == 0
    with project.start("lsp", stdin=subprocess.PIPE) as server:
        assert (
            "over the limit of 64 MiB" in server.communicate(f"Content-Length: {2**30}\r\n\r\n")[1]
        )
