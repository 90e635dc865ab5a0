"""Run as `python -m sabot_agent (module|script) ARGUMENT...`, in place of pytest."""

import sys

if sys.argv.pop(1) == "script" and not getattr(sys.flags, "safe_path", False):
    # Only `python -m pytest` imports from the current folder.
    del sys.path[0]

from sabot_agent.session import main

main()
