"""The pytest agent's look for changed objects. If it vouched for nothing, no verdict would tell."""

import ctypes
import gc
import importlib
import shutil
from contextlib import suppress

import pytest

from conftest import SABOT
from oracle import REPOSITORY

SITE = "agents/python/site"
# CPython keeps the first few for itself.
FREE_WATCHERS = range(3, 8)


class Box:
    def __init__(self):
        self.word, self.spare = "word", None


def new_cell(word):
    return (lambda: word).__closure__[0]


def with_materialised_dict():
    box = Box()
    vars(box)
    return box


def set_when_specialised(own):
    for number in range(100, -1, -1):
        box = Box()
        box.__dict__ = own.copy() if number else own
        box.spare = 1


@pytest.fixture(params=["by watcher", "by bytes"])
def snapshot(request, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(REPOSITORY / SITE)
    # Each copy of the library has a log of its own.
    library = tmp_path / "dict_log.so"
    if request.param == "by watcher":
        shutil.copy(SABOT.parent / SITE / "sabot_agent" / library.name, library)
    monkeypatch.setattr("sabot_agent.watcher.LIBRARY", str(library))
    yield importlib.import_module("sabot_agent.snapshot")
    for watcher in FREE_WATCHERS:
        with suppress(ValueError):
            ctypes.pythonapi.PyDict_ClearWatcher(watcher)


def take(snapshot, holders):
    return snapshot.Snapshot(holders, {id(each): gc.get_referents(each) for each in holders})


CHANGES = {
    "a first key": (dict, lambda own: own.update(key=1)),
    "a value": (lambda: {"key": 1}, lambda own: own.update(key=2)),
    "a merge": (dict, lambda own: own.update({"key": 1})),
    "a removal": (lambda: {"key": 1}, dict.popitem),
    "a clearing": (lambda: {"key": 1}, dict.clear),
    "a global": (lambda: {"__builtins__": {}}, lambda own: exec("global key; key = 1", own)),
    "an instance's own dictionary": (lambda: {"word": "", "spare": None}, set_when_specialised),
    "an item": (lambda: [None] * 90, lambda own: own.__setitem__(-1, 1)),
    "a cell": (lambda: new_cell(1), lambda own: setattr(own, "cell_contents", 2)),
    "an attribute": (Box, lambda own: setattr(own, "spare", 1)),
    "a new attribute": (Box, lambda own: setattr(own, "more", 1)),
    "by way of vars": (with_materialised_dict, lambda own: vars(own).update(spare=1)),
}


@pytest.mark.parametrize("name", CHANGES)
def test_only_the_changed_holder_is_named_and_once(snapshot, name):
    make, change = CHANGES[name]
    holders = [make() for _ in range(3000)]
    taken = take(snapshot, holders)
    assert taken.placed == set(map(id, holders))
    more_references = holders.copy()
    assert taken.take_changed() == []
    change(more_references[1500])
    assert list(map(id, taken.take_changed())) == [id(holders[1500])]
    assert taken.take_changed() == []


@pytest.mark.parametrize("step", [1, 2, 7, 2999])
def test_each_of_many_changed_holders_is_named(snapshot, step):
    holders = [{} for _ in range(3000)]
    taken = take(snapshot, holders)
    for each in holders[::step]:
        each["key"] = 1
    assert set(map(id, taken.take_changed())) == set(map(id, holders[::step]))


def test_memory_that_has_gone_back_to_the_system(snapshot):
    holders = [[None] * 10_000_000, {"key": 1}]
    taken = take(snapshot, holders)
    holders[0].clear()
    holders[1]["key"] = 2
    assert set(map(id, taken.take_changed())) == set(map(id, holders))


def test_what_has_its_references_elsewhere_is_not_vouched_for(snapshot):
    box = Box()
    box.spare = "spare"
    assert take(snapshot, [vars(box), {1, 2}]).placed == set()


def test_more_changes_than_the_log_holds(snapshot):
    holders = [{} for _ in range(20_000)]
    taken = take(snapshot, holders)
    for each in holders:
        each["key"] = 1
    assert set(map(id, taken.take_changed())) == set(map(id, holders))


def test_a_busy_dictionary_does_not_fill_the_log(snapshot):
    holders = [{}, {}, {}]
    taken = take(snapshot, holders)
    for number in range(20_000):
        holders[number % 2]["key"] = number
    assert set(map(id, taken.take_changed())) == set(map(id, holders[:2]))


def test_a_trial_has_the_watcher(project):
    test = """
        import ctypes, os, pathlib, re
        from word import word

        def test_word():
            for path in set(re.findall("/.*dict_log.so", open("/proc/self/maps").read())):
                globals()["more"] = 1
                if id(globals()) in (ctypes.c_size_t * 99).in_dll(ctypes.CDLL(path), "entries"):
                    pathlib.Path(os.environ["FIXTURE_OUTSIDE"], "noted").touch()
            assert word() == 1
    """
    project.write({"word.py": "def word():\n    return 1\n", "test_word.py": test})
    project.sabot("run", f"--config.writable={project.outside}")
    assert (project.outside / "noted").exists()
