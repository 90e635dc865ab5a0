"""Machines and folders that are not as they should be."""

import ctypes
import errno
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from conftest import SABOT, expected, slow, wait_until

NOBODY = 65534
LANDLOCK_CREATE_RULESET = 444
WAITS = """
    import os, pathlib, time, age
    def test_waits():
        outside = pathlib.Path(os.environ["FIXTURE_OUTSIDE"])
        (outside / "begun").touch()
        for _ in range(600):
            time.sleep(0 if (outside / "go on").exists() else 0.05)
"""
FILLS = """
    import age, pathlib, tempfile
    def test_fills():
        if not age.is_adult(30):
            pathlib.Path(tempfile.gettempdir(), "large").write_bytes(bytes(20 << 20))
"""


def run_with_mounts(project, script):
    """The mounts end with the script, in which $SABOT is the program."""
    command = ["unshare", "--mount", "--map-root-user", "sh", "-ec", script]
    env = project.env | {"SABOT": str(SABOT)}
    return subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("folder", [slow("$TMPDIR"), ".sabot"])
def test_a_disk_that_is_full_at_any_point(project, folder):
    (project.copy("plain").root / ".sabot").mkdir()
    before = project.files()
    for pages in (int(1.6**power) for power in range(1, 20)):
        done = run_with_mounts(
            project,
            f'mount -t tmpfs -o size={4 * pages}k none "{folder}"; "$SABOT" run --no-cache; '
            'cp .sabot/runs/latest.json "$FIXTURE_OUTSIDE"',
        )
        assert project.files() == before
        if not done.returncode:
            break
        assert done.returncode == 4, done.stderr
        assert "No space left" in done.stderr or "disk is full" in done.stderr, done.stderr
    assert pages > 1
    project.write({".sabot/runs/latest.json": (project.outside / "latest.json").read_bytes()})
    assert project.verdicts() == expected("plain")


def test_a_failure_on_a_disk_that_has_filled_since_the_baseline_is_no_kill(project):
    project.copy("plain").write({"test_age.py": FILLS})
    done = run_with_mounts(project, 'mount -t tmpfs -o size=16m none "$TMPDIR"; "$SABOT" run')
    assert done.returncode == 4
    assert "Baseline" in done.stderr
    assert "the disk is full" in done.stderr


def test_a_read_only_project(project):
    project.copy("plain")
    read_only = 'mount --bind . .; mount -o remount,ro,bind "$PWD"; cd "$PWD"; "$SABOT" '
    assert "age.py:3:" in run_with_mounts(project, read_only + "show mutations").stdout
    done = run_with_mounts(project, read_only + "run")
    assert done.returncode == 4
    assert "/.sabot: Read-only file system" in done.stderr
    assert "Baseline" not in done.stderr


def test_a_user_without_privileges_and_with_write_protected_files(project):
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        project.root = Path(name, "project")
        program = shutil.copy(SABOT, name)
        project.copy("plain").write({"data/file": ""}).activate(None)
        for path in project.root.rglob("*"):
            path.chmod(0o555)
        for path in [Path(name), *Path(name).rglob("*")] if user else []:
            os.chown(path, NOBODY, NOBODY)
        env = project.env | {"HOME": name, "TMPDIR": name}
        command = [program, "run", "--test-command=/usr/bin/python3 -m unittest"]
        subprocess.run(command, cwd=project.root, env=env, check=True, **user)
        assert project.verdicts() == expected("plain")
        assert not list(Path(name).glob("sabot-*"))


def hide_landlock():
    """By a seccomp filter, under which that call fails as it does on an old kernel."""
    load_number, jump_if_equal, answer, fail_with, allow = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000
    steps = [
        (load_number, 0, 0, 0),
        (jump_if_equal, 0, 1, LANDLOCK_CREATE_RULESET),
        (answer, 0, 0, fail_with | errno.ENOSYS),
        (answer, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    no_new_privileges, set_seccomp, as_filter = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(no_new_privileges, 1, 0, 0, 0) == prctl(set_seccomp, as_filter, program) == 0


def test_a_kernel_without_landlock(project):
    with project.copy("plain").start("run", preexec_fn=hide_landlock) as run:
        assert "has no Landlock" in run.communicate()[1]
    assert run.returncode == 0
    assert project.verdicts() == expected("plain")


@pytest.mark.parametrize("damage", [slow("header"), slow("cut"), "pages"])
def test_a_damaged_database(project, damage):
    project.copy("plain").sabot("run")
    path = project.root / ".sabot/sabot.db"
    data = path.read_bytes()
    kept = {"header": 0, "cut": 5000, "pages": 4096}[damage]
    path.write_bytes(data[:kept] + b"\xa5" * (0 if damage == "cut" else len(data) - kept))
    project.write({"test_more.py": ""})
    assert "sabot.db: " in (log := project.sabot("run", status=4).stderr)
    assert "Delete it" in log
    path.unlink()
    project.sabot("run")
    assert project.verdicts() == expected("plain")


def test_files_that_are_edited_during_a_run(project):
    project.copy("plain").write({"test_waits.py": WAITS})
    words = ("run", f"--config.writable={project.outside}")
    with project.start(*words) as run:
        wait_until((project.outside / "begun").exists)
        source = "# Edited\n" + (project.root / "age.py").read_text()
        project.write({"age.py": source, "test_age.py": "import age\n"})
        (project.outside / "go on").touch()
        run.communicate()
    assert run.returncode == 0
    assert project.verdicts() == expected("plain")
    assert (project.root / "age.py").read_text() == source
    assert {each["status"] for each in project.json("show", "mutations")} <= {"pending", "ignored"}
    assert project.json(*words)["summary"].get("killed", 0) == 0


# Its server resets each connection after a while, which frees the port before the usual minute.
PORT_KEEPER = """
    import fcntl, pathlib, socket, struct, subprocess, sys, threading

    SET_FLAGS, UP = 0x8914, 1
    fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
    pathlib.Path("/proc/sys/net/ipv4/ip_local_port_range").write_text("40000 40099")
    server = socket.create_server(("127.0.0.1", 9))

    def keep():
        while True:
            connection, _ = server.accept()
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            threading.Timer(1, connection.close).start()

    threading.Thread(target=keep, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1:]))
"""


@pytest.mark.parametrize("ports", [10, 60])
def test_tests_that_use_up_the_ports(project, ports):
    check = f"""
        import pathlib, socket
        for _ in range({ports}):
            socket.create_connection(("127.0.0.1", 9), source_address=("127.0.0.1", 0)).close()
        assert "f0() {{ return true;" in pathlib.Path("own.js").read_text()
    """
    count = 240 // ports
    source = "".join(f"function f{each}() {{ return true; }}\n" for each in range(count))
    project.write({"own.js": source, "check.txt": check, "keeper.txt": PORT_KEEPER})
    command = ["unshare", "--net", "--map-root-user", sys.executable, "keeper.txt", SABOT, "run"]
    command += [f"--test-command={sys.executable} -S check.txt", "--operator=boolean"]
    done = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True)
    assert done.returncode == 0, done.stderr
    statuses = [each["status"] for each in project.manifest["mutants"]]
    assert statuses == ["killed"] + ["survived"] * (count - 1)
    assert b"tests wait for some" in done.stderr
    assert b"Warning" not in done.stderr
