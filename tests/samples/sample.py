"""A docstring."""
LIMIT = 10


@login_required
async def total(items: list[int], user, rate=2.5):
    if not user.known:
        raise ValueError("no user")
    check_permission(user)
    total = -LIMIT
    with lock:
        for item in items[1:]:
            if item is None and total < LIMIT:
                continue
            total += item * 1 & 7
    try:
        await save([total], strict=True)
    except OSError:
        undo()
    match user.kind:
        case "guest":
            worker.join()
    logger.info("total")
    requests.get(html.escape(user.name.lower()))
    return hmac.compare_digest(user.key, re.sub(r"^a+", "", key))


def outer(size):
    if size < MOST:
        return
    assert isinstance(size, int)
    inner(size, help="how many")


def inner(size):
    if size < MOST:
        return
    match size:
        case 1 | 2:
            try:
                send()
            except OSError:
                last = size


MOST = 3
if __name__ == "__main__":
    outer(MOST)
