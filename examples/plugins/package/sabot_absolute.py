import re
from collections.abc import Iterator


def absolute_removal(path: str, text: bytes) -> Iterator[tuple[int, int, str]]:
    """Keeps the sign that `abs` would drop"""
    for found in re.finditer(rb"\babs(?=\()", text):
        yield found.start(), found.end(), ""
