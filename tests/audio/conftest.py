from tests.cli.conftest import room  # noqa: F401
