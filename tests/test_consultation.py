"""Which code a model is asked about, and how its answers join the other mutants."""

import json
import shutil

import pytest

from scripted_model import ScriptedModel

SOURCE = """\
function first(a)
  return a >= 1
end
function second(b)
  return b >= 2
end
function skipped(c) -- sabot: skip-block
  return c >= 3
end
"""
ASKING = {"name": "asks", "category": "logic", "find": r"\w >= \d", "prompt": "Spoil ${site}."}
RUN = ("run", "--test-command=grep -q 'a >= 1' a.lua", "--provider=claude", "--report=none")


@pytest.fixture
def model(project):
    server = ScriptedModel(project.write({"a.lua": SOURCE, "made.lua": "-- @generated"}))
    bugs = [
        {
            "category": "logic",
            "edits": [{"original": f"{name} >=", "replacement": f"{name} + 1 >="}],
        }
        for name in "ab"
    ]
    server.will_say({"bugs": bugs})
    yield server
    server.shutdown()
    server.server_close()


def creative(mutants):
    return [(each["line"], each["status"]) for each in mutants if each["category"] == "creative"]


def test_its_bugs_take_their_places_and_are_known_afterwards(project, model):
    project.sabot(*RUN)
    mutants = project.manifest["mutants"]
    assert creative(mutants) == [(2, "killed"), (5, "survived")]
    assert [each["line"] for each in mutants] == sorted(each["line"] for each in mutants)
    assert len(model.asked) == 2
    model.will_say("nothing")
    assert creative(project.json("show", "mutations")) == creative(mutants)
    earlier = shutil.copy(project.root / ".sabot/runs/latest.json", project.outside)
    shutil.rmtree(project.root / ".sabot")
    project.sabot("replay", earlier, RUN[1])
    assert (creative(project.manifest["mutants"]), model.asked) == (creative(mutants), [])


def test_it_is_asked_only_about_the_chosen_lines_and_kinds(project, model):
    project.sabot(*RUN, "a.lua:5", "--category=creative,logic")
    (asked,) = model.asked
    assert "function second" in asked.text
    assert creative(project.manifest["mutants"]) == [(5, "survived")]
    model.will_say({"bugs": []})
    project.sabot(*RUN, "--category=logic")
    assert not model.asked


def test_its_bugs_are_filtered_by_coverage(project, model):
    project.write({"a.lua": SOURCE.replace("second(b)", "second(b) b = 7")})
    project.write({"report": "SF:a.lua\nDA:4,1\nDA:5,0"})
    project.sabot(*RUN, "--config.coverage_files=report")
    assert creative(project.manifest["mutants"]) == [(2, "killed"), (5, "ignored")]


def test_a_rule_asks_about_its_own_sites(project, model):
    model.will_say({"replacements": ["false"]})
    project.write({"own.yaml": json.dumps(ASKING)})
    project.sabot(*RUN, "a.lua:4-9", "--config.plugins=own.yaml", "--operator=asks,number")
    (asked,) = model.asked
    assert "Spoil b >= 2." in asked.text
    model.will_say({"replacements": []})
    project.sabot(*RUN, "--config.plugins=own.yaml", "--operator=number")
    assert not model.asked
