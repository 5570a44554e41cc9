from tests.cli.conftest import models_dir  # noqa: F401
