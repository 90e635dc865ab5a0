"""--since, the gates, replay, and shards."""

import json
import shutil
from dataclasses import replace

import pytest

pytestmark = pytest.mark.usefixtures("one_core")

SOURCE = "def is_adult(age):\n    return age >= 18\n\n\ndef is_child(age):\n    return age < 13\n"
TESTS = """
    from age import *
    def test_adult(): assert is_adult({})
    def test_child(): assert is_child({})
"""
MORE = "\n\ndef is_old(age):\n    return age > 80\n"


@pytest.fixture
def ages(project):
    settings = 'operators = ["comparison-boundary", "comparison-negation"]\n'
    return project.write(
        {"age.py": SOURCE, "test_age.py": TESTS.format(18, 5), "sabot.toml": settings}
    )


def changed(project, *flags, **options):
    return {
        (each["file"], each["line"])
        for each in project.json("show", "mutations", *flags, **options)
    }


def save_run(project, name, *flags):
    project.sabot("run", *flags)
    return shutil.copy(project.root / ".sabot/runs/latest.json", project.outside / name)


def test_since_takes_the_lines_of_the_branch(ages):
    ages.write(
        {"moved.py": SOURCE.replace("age", "years"), "by_hand.py": SOURCE.replace("is_", "was_")}
    ).commit()
    ages.tool("git", "checkout", "--quiet", "-b", "other")
    ages.write({"theirs.py": MORE}).commit()
    ages.tool("git", "checkout", "--quiet", "-b", "ours", "HEAD~")
    ages.tool("git", "mv", "moved.py", "with space.py")
    ages.write({"age.py": SOURCE + MORE}).commit()
    (ages.root / "by_hand.py").rename(ages.root / 'ö"dd.py')
    ages.write({
        "age.py": SOURCE.replace("13", "12") + MORE,
        'ö"dd.py': SOURCE.replace("is_", "was_").replace("18", "21"),
        "with space.py": SOURCE.replace("age", "years").replace("\n", "\r\n").encode(),
        "new.py": '"""\n++ age.py\n@@ -1 +1,9 @@\n"""' + MORE,
    })  # fmt: skip
    ages.tool("git", "config", "diff.noprefix", "false")
    ages.tool("git", "config", "color.ui", "always")
    repository = {
        path: path.read_bytes() for path in (ages.root / ".git").rglob("*") if path.is_file()
    }
    assert changed(ages, "--since", "other") == {
        ("age.py", 6),
        ("age.py", 10),
        ('ö"dd.py', 2),
        ("new.py", 7),
    }
    assert {
        path: path.read_bytes() for path in (ages.root / ".git").rglob("*") if path.is_file()
    } == repository


def test_since_in_a_folder_of_a_repository(project):
    project.write(
        {"lib/age.py": SOURCE, "lib/test_age.py": TESTS.format(19, 5), "lib/pytest.ini": ""}
    ).commit()
    project.write({"lib/age.py": SOURCE.replace("18", "17")})
    output = project.sabot(
        "run", "--since=HEAD", "--report=github", "--category=boundary", cwd="lib"
    ).stdout
    assert "::warning file=lib/age.py,line=2," in output
    assert "line=6" not in output


def test_a_change_with_nothing_to_mutate_passes(ages):
    ages.commit().write({"notes.md": "words"})
    assert "nothing to mutate" in ages.sabot("run", "--since", "HEAD", "--fail-under", "0.9").stdout
    assert ages.manifest["summary"]["score"] is None


def test_since_says_what_is_missing(ages):
    assert "needs a git repository" in ages.sabot("run", "--since", "main", status=2).stderr
    ages.commit().write({"age.py": SOURCE + MORE}).commit()
    assert "knows no commit '--all'" in ages.sabot("run", "--since=--all", status=2).stderr
    clone = replace(ages, root=ages.root.with_name("clone"))
    ages.tool("git", "clone", "--quiet", "--depth=1", ages.root.as_uri(), clone.root)
    assert "fetch-depth: 0" in clone.sabot("run", "--since", "HEAD~", status=2).stderr


def test_fail_under(ages):
    ages.sabot("run", "--fail-under", "0.75")
    assert (
        "is 75.0%, and must be at least 76%"
        in ages.sabot("run", "--fail-under", "0.76", status=1).stderr
    )
    assert "from 0 to 1" in ages.sabot("run", "--fail-under", "80", status=2).stderr
    manifest = ages.manifest
    manifest["mutants"][0]["status"] = "pending"
    ages.write({"open.json": json.dumps(manifest)})
    assert "no verdict" in ages.sabot("report", "open.json", "--fail-under", "0.1", status=1).stderr


def test_a_baseline_fails_only_on_new_survivors(ages):
    baseline = save_run(ages, "baseline.json")
    (ages.root / "age.py").rename(ages.root / "years.py")
    ages.write(
        {
            "years.py": "import os\n" + SOURCE,
            "test_age.py": TESTS.format(18, 5).replace("age ", "years "),
        }
    )
    ages.sabot("run", "--baseline", baseline)
    ages.write({"test_age.py": TESTS.format(19, 5).replace("age ", "years ")})
    log = ages.sabot("run", "--baseline", ".sabot/runs/latest.json", status=1).stderr
    assert "1 undetected mutant is not in the baseline; the first is at years.py:3:16" in log
    assert "the baseline: " in ages.sabot("run", "--baseline", "age.json", status=2).stderr


def test_replay(ages):
    earlier = save_run(ages.write({"age.py": SOURCE + MORE}), "earlier.json")
    tests = TESTS.format(19, "5) and not is_child(13")
    ages.write({"age.py": SOURCE + MORE.replace("old", "aged"), "test_age.py": tests})
    found = ages.json("replay", earlier)
    lines = {
        fate: [each["line"] for each in found[fate]] for fate in ("fixed", "regressed", "gone")
    }
    assert lines == {"fixed": [6], "regressed": [2], "gone": [10, 10]}
    assert ages.manifest["summary"]["total"] == 4
    assert "1 fixed, 1 regressed, 2 gone" in ages.sabot("replay", earlier).stdout
    (ages.root / "age.py").unlink()
    assert "0 fixed, 0 regressed, 6 gone" in ages.sabot("replay", earlier).stdout


def facts(manifest):
    def tests_of(mutant):
        return [manifest["tests"][index]["name"] for index in manifest["reaches"][mutant["reach"]]]

    return {each["id"]: (each["status"], tests_of(each)) for each in manifest["mutants"]}


def test_shards_merge_into_the_whole_run(ages):
    ages.write({"age.py": SOURCE + MORE}).sabot("run")
    whole = ages.manifest
    shards = [
        save_run(ages, f"{k}.json", "--shard", f"{k}/4", f"--workers={k}", "--no-cache")
        for k in (3, 1, 4, 2)
    ]
    assert [len(json.loads(each.read_bytes())["mutants"]) for each in shards] == [1, 2, 1, 2]
    ages.sabot("merge", *shards, "--output", "whole.json", "--fail-under", "0.9", status=1)
    merged = json.loads((ages.root / "whole.json").read_bytes())
    assert (facts(merged), merged["summary"], merged["shard"]) == (
        facts(whole),
        whole["summary"],
        None,
    )
    assert "shard 2/4 is missing" in ages.sabot("merge", *shards[:3], status=2).stderr
    assert "both shard 3/4" in ages.sabot("merge", *shards, shards[0], status=2).stderr
    assert "is no shard" in ages.sabot("merge", "whole.json", status=2).stderr
    for flags, message in (
        (["--shard=2/9"], "one of 9"),
        (["--shard=2/4", "--config.timeout_factor=9"], "not of one run"),
    ):
        other = save_run(ages, "other.json", *flags)
        assert message in ages.sabot("merge", *shards[:3], other, status=2).stderr


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/2/3"])
def test_a_shard_counts_from_one(ages, shard):
    assert "K from 1 to N" in ages.sabot("run", "--shard", shard, status=2).stderr
