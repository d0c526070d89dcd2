"""Whole nodes under faults. They take minutes; docs/development.md says how to run them."""

import os

collect_ignore_glob = [] if os.environ.get("PARAGATE_TEST_FAULTS") else ["test_*.py"]
