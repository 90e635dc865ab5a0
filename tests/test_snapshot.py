"""The pytest agent's comparison of bytes. If it vouched for nothing, no verdict would tell."""

import gc
import importlib

import pytest

from oracle import REPOSITORY


class Box:
    def __init__(self):
        self.word, self.spare = "word", None


def new_cell(word):
    return (lambda: word).__closure__[0]


def with_materialised_dict():
    box = Box()
    vars(box)
    return box


@pytest.fixture
def snapshot(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "agents/python/site")
    return importlib.import_module("sabot_agent.snapshot")


def take(snapshot, holders):
    return snapshot.Snapshot(holders, {id(each): gc.get_referents(each) for each in holders})


CHANGES = {
    "a first key": (dict, lambda own: own.update(key=1)),
    "a value": (lambda: {"key": 1}, lambda own: own.update(key=2)),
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


def test_only_a_dictionary_that_is_empty_and_not_shared_is_moved(snapshot):
    functions = [(lambda: None) for _ in range(3)]
    shared, functions[1].word = vars(functions[0]), "word"
    before = [id(vars(each)) for each in functions]
    snapshot.gather_function_dicts(__file__)
    assert [id(vars(each)) in before for each in functions] == [True, True, False]
    assert vars(functions[0]) is shared
