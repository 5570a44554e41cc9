from tests.app.conftest import pins, speeches  # noqa: F401
from tests.cli.conftest import models_dir, room  # noqa: F401
