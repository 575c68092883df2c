import time


def until(condition, what, seconds=300):
    """Returns the first true value of `condition`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert began < deadline, f"gave up waiting for {what}"
        # Checks that start a program must not starve what they are waiting for.
        time.sleep(min(max(0.1, 4 * (time.monotonic() - began)), 2))
