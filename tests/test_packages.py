"""Each package, installed outside the checkout, runs the main job."""

import os
import subprocess
import sys

import pytest

from oracle import REPOSITORY

MANUALS = ["man/man1/sabot.1", "bash-completion/completions/sabot", "zsh/site-functions/_sabot"]


def make(*words):
    subprocess.run(["make", "--silent", "-C", REPOSITORY, *words], check=True)


def check_installed(project, prefix):
    assert all((prefix / "share" / each).stat().st_size for each in MANUALS)
    project.copy("plain").tool(prefix / "bin/sabot", "run")
    assert project.manifest["summary"]["killed"]
    assert project.manifest["summary"]["survived"]


def pip_install(project, package):
    project.tool(sys.executable, "-m", "venv", project.outside)
    project.tool(project.outside / "bin/pip", "install", "--quiet", package)
    libraries = subprocess.check_output(["ldd", project.outside / "bin/sabot"], text=True)
    assert not any(name in libraries for name in ("glib", "jansson", "sqlite", "yaml", "mimalloc"))
    check_installed(project, project.outside)


@pytest.mark.toolchains
def test_make_install_and_the_deb(project):
    make("install", f"PREFIX={project.outside}/local")
    check_installed(project, project.outside / "local")
    make("deb")
    (deb,) = REPOSITORY.glob("build/packages/*.deb")
    assert "libglib2.0-0" in subprocess.check_output(
        ["dpkg-deb", "--field", deb, "Depends"], text=True
    )
    project.tool("dpkg-deb", "--extract", deb, project.outside)
    check_installed(project, project.outside / "usr")


@pytest.mark.toolchains
def test_the_wheel(project):
    make("wheel")
    pip_install(project, *REPOSITORY.glob("build/packages/*.whl"))


@pytest.mark.toolchains
def test_pip_from_a_git_url(project):
    pip_install(project, f"git+{REPOSITORY.as_uri()}")


def output_of(project, *command):
    done = subprocess.run(
        command, cwd=project.root, env=project.env, capture_output=True, text=True, timeout=30
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_man_page(project):
    project.write({"sabot.1": project.sabot("manual", "man").stdout})
    page = output_of(project, "man", "--warnings", "--encoding=ascii", "--local-file", "sabot.1")
    assert all(
        text in page for text in ("sabot replay", "--undo", "--fail-under SCORE", "timeout_factor")
    )


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("sabot rep", "replay"),
        ("sabot show op", "operators"),
        ("sabot apply --un", "--undo"),
        ("sabot run --report sa", "sarif"),
    ],
)
def test_completions(project, line, word):
    project.write(
        {
            name: project.sabot("manual", shell).stdout
            for name, shell in (("bash", "bash"), ("fish", "fish"), ("_sabot", "zsh"))
        }
    )
    project.write({"bin/sabot": ""})
    (project.root / "bin/sabot").chmod(0o755)
    project.env |= {
        "HOME": str(project.outside),
        "PATH": f"{project.root}/bin{os.pathsep}{project.env['PATH']}",
    }
    bash = f"""source ./bash; COMP_WORDS=({line}) COMP_CWORD={line.count(" ")}
        _sabot; echo ${{COMPREPLY[@]}}"""
    assert word in output_of(project, "bash", "-c", bash).split()
    assert (
        word
        in output_of(
            project, "fish", "--no-config", "-c", f"source fish; complete -C '{line}'"
        ).split()
    )
    # zsh completes only on a terminal.
    zsh = f"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath+=$PWD; autoload compinit; compinit -u -D; bindkey -e'
        zpty -w shell $'{line}\\t\\C-aecho \\C-e "DO"NE'
        zpty -r shell seen '*DONE*'; print -r -- $seen"""
    assert word in output_of(project, "zsh", "-fc", zsh)
