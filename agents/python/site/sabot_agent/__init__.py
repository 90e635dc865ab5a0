"""The part of the pytest runner that lives in the test process. See docs/agents.md."""
