"""Seeded damage to files and messages."""

import copy
import json
import re

ODD_VALUES = [
    *(None, True, False, 0, 1, -1, 7, 2**31, 2**32 + 1, 2**63 - 1, -(2**63), 0.5, 1e308),
    *("", " ", "a", "é😀", "%s%n", "{", "(", "\\", "*", "a\nb", "f" * 64, "x" * 5000),
    *([], [[]], [None], [1, "a"], [{}], {}, {"": None}),
]
ODD_BYTES = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t \"'\\,:.=-#&*<>[]{}()$@"),
    *(b"\xc3", b"[" * 3000, b"${", b"<!--", b"x" * 5000),
]
ODD_NUMBERS = [b"0", b"-1", b"2147483648", b"4294967295", b"99999999999999999999", b"1e999"]


def places(value):
    """Each container in it, once with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def scramble_value(value, random, spared=()):
    """A copy with one member changed or gone, but for those with a `spared` key."""
    value = copy.deepcopy(value)
    found = [place for place in places(value) if place[1] not in spared]
    if not found:
        return value
    # By key first, or long arrays would get nearly all the damage.
    name = random.choice(sorted({str(key).strip("0123456789") for _, key in found}))
    holder, key = random.choice([at for at in found if str(at[1]).strip("0123456789") == name])
    other_holder, other_key = random.choice(found)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other_holder[other_key])
        case _:
            holder[key] = random.choice(ODD_VALUES)
    return value


def scramble_bytes(data, random):
    start = random.randrange(len(data) + 1)
    end = start + random.choice([0, 1, 1, 5, 40])
    numbers = [each.span() for each in re.finditer(rb"\d+", data)]
    match random.randrange(8):
        case 0:
            return data[:start]
        case 1:
            piece = data[random.randrange(len(data) + 1) :][:40]
        case 2:
            piece = b""
        case 3 | 4 if numbers:
            (start, end), piece = random.choice(numbers), random.choice(ODD_NUMBERS)
        case _:
            piece = random.choice(ODD_BYTES)
    return data[:start] + piece + data[end:]


def scramble_json(value, random):
    if random.randrange(5):
        return json.dumps(scramble_value(value, random)).encode()
    return scramble_bytes(json.dumps(value).encode(), random)
