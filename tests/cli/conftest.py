import socket

import pytest

from benchmarks.virtual_room import missing_tools, virtual_room


@pytest.fixture(autouse=True)
def models_dir(tmp_path_factory, monkeypatch):
    """A home with default settings, no saved games and no fetched models."""
    home = tmp_path_factory.mktemp("home")
    (home / "olsen").mkdir()
    (home / "olsen/settings.toml").write_text('[view]\nhost = "127.0.0.1"\n')
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    monkeypatch.setenv("STATE_DIRECTORY", str(home / "state"))
    monkeypatch.setenv("OLSEN_MODELS", str(home / "models"))
    for name in ("NOTIFY_SOCKET", "OLSEN_POWER_OFF_FILE", "GPIOZERO_PIN_FACTORY"):
        monkeypatch.delenv(name, raising=False)
    return home / "models"


@pytest.fixture
def room(request):
    if missing := missing_tools():
        pytest.skip(f"a virtual microphone needs {', '.join(missing)}")
    with virtual_room(**getattr(request, "param", {})) as room:
        yield room


@pytest.fixture
def view_settings(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "view.toml").write_text(f'[view]\nhost = "127.0.0.1"\nport = {port}\n')
    return ["--config", str(tmp_path / "view.toml")]
