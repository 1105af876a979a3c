import pytest
from racing import Track


@pytest.fixture
def track(tmp_path):
    return Track(tmp_path)
