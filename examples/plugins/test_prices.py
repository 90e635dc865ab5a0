from prices import gross, is_stale


def test_gross():
    assert gross(100) == 119


def test_stale():
    assert is_stale(0)
