import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_real_editor(monkeypatch):
    monkeypatch.setenv("VISUAL", "true")
