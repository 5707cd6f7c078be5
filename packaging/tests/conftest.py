import pytest
from screens import virtual_screen


@pytest.fixture(scope="session")
def screen():
    with virtual_screen() as started:
        yield started
