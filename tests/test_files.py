"""Sources as people save them give the same mutants and verdicts as the plain one."""

import pytest

from conftest import FIXTURES, expected, slow

pytestmark = pytest.mark.usefixtures("one_core")

PLAIN = (FIXTURES / "plain/age.py").read_text()
FORMS = {
    "crlf": PLAIN.replace("\n", "\r\n").encode(),
    "bom": PLAIN.encode("utf-8-sig"),
    "tabs": PLAIN.replace("    ", "\t").encode(),
    "no final newline": PLAIN.rstrip().encode(),
    "latin-1": ("# coding: latin-1\n" + PLAIN).encode("latin-1"),
    "emoji": PLAIN.replace("é", "🎂").replace("label", "größe").encode(),
    "form feed": PLAIN.replace("\n\n\n", "\n\f\n\n").encode(),
}


def without_places(verdicts):
    return [(name.split()[1], side) for name, side in verdicts.items()]


@pytest.mark.parametrize("form", FORMS)
def test_same_verdicts_and_exact_edits(project, form):
    project.copy("plain").write({"age.py": FORMS[form]}).sabot("run")
    assert without_places(project.verdicts()) == without_places(expected("plain"))

    (mutant,) = [m for m in project.manifest["mutants"] if m["edits"][0]["replacement"] == "19"]
    edit = mutant["edits"][0]
    assert FORMS[form][edit["start"] : edit["end"]] == b"18"
    line = FORMS[form].decode("latin-1" if form == "latin-1" else "utf-8").split("\n")
    assert line[mutant["line"] - 1][mutant["column"] - 1 :].startswith("18")
    project.sabot("apply", mutant["id"])
    assert (project.root / "age.py").read_bytes() == FORMS[form].replace(b"18", b"19")


def test_ids_are_the_same_with_crlf_and_after_edits_elsewhere(project):
    def ids():
        return {each["id"] for each in project.json("show", "mutations")}

    project.copy("plain")
    plain = ids()
    project.write({"age.py": b"LIMIT = 18\r\n" + FORMS["crlf"]})
    assert len(ids()) == len(plain) + 2
    assert plain < ids()


@pytest.mark.parametrize("runner", ["pytest", slow("command")])
def test_spaces_and_quotes_in_paths(project, runner):
    project.root = project.root / "my 'prójèct' $HOME"
    project.copy("plain")
    (project.root / "src").mkdir()
    (project.root / "age.py").rename(project.root / "src/age.py")
    project.sabot("run", "--runner", runner)
    assert project.verdicts() == {f"src/{k}": v for k, v in expected("plain").items()}


def test_a_file_that_does_not_parse(project):
    project.copy("plain").write({"draft.py": "def f(:\n    return 1\n"})
    log = project.sabot("run").stderr
    assert "draft.py:1 does not parse" in log
    assert "`exclude`" in log
    assert expected("plain").items() <= project.verdicts().items()


def test_a_file_that_is_not_text(project):
    project.copy("plain").write({"odd.py": b"x = '\xe9'\n"})
    assert "odd.py is not UTF-8 text" in project.sabot("show", "mutations").stderr
    assert "odd.py is not UTF-8 text" in project.sabot("run", "odd.py", status=2).stderr


def test_a_file_over_the_limit(project):
    project.write({"huge.py": b"#" * (17 << 20)})
    assert "over the limit of 16 MiB" in project.sabot("run", "huge.py", status=2).stderr


def test_a_file_that_is_nested_too_deeply(project):
    project.copy("plain").write({"deep.py": "x = " + "a." * 4900 + "b > c"})
    assert project.json("show", "mutations", "py", "deep.py", "--operator=comparison-boundary")
    project.write({"deep.py": "x = " + "(1 +\n" * 50000 + "1" + ")\n" * 50000})
    assert "limit of 5000 levels. It is not mutated" in project.sabot("show", "mutations").stderr
