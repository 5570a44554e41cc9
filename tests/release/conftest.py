from tests.cli.conftest import models_dir, room  # noqa: F401
