import signal

import pytest

pytest.register_assert_rewrite("harness")

# Under nohup the programs would inherit this, and ignore the tests that close their terminal.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)
