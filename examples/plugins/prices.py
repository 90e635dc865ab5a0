import time


def gross(net):
    return round(net * 1.19, 2)


def is_stale(stamp):
    return time.time() - stamp > 60  # seconds
