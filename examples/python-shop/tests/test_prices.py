"""These tests run every line, and still miss bugs."""

import pytest

from shop.prices import discounted, total


def test_discount():
    assert discounted(1000, 25) == 750


def test_impossible_discount():
    with pytest.raises(ValueError):
        discounted(1000, 150)


def test_small_order_pays_shipping():
    assert total([1000, 2000]) == 3490


def test_large_order_ships_free():
    assert total([4000, 4000], percent=10) == 7200
