import os

import pytest
from hypothesis import settings
from project import Project

from battleboardz import State
from battleboardz.core.build import is_compiled

# The tests run on every core, so OpenBLAS's spinning threads would only slow them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "compiled: plays too many games for the interpreted build")
    config.addinivalue_line("markers", "slow: takes seconds, so `make test` leaves it out")


def pytest_report_header():
    return f"battleboardz: {'compiled' if is_compiled(State) else 'interpreted'}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("compiled") and not is_compiled(State):
        pytest.skip("needs the compiled build: make test-compiled")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
