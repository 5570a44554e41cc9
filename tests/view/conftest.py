import pytest

from companion.view.server import TableView
from tests.view.phone import Phone


@pytest.fixture
def posted():
    return []


@pytest.fixture
def view(posted, tmp_path):
    with TableView(posted.append, "127.0.0.1", 0, tmp_path) as view:
        yield view


@pytest.fixture
def phone(view):
    """A phone that has joined."""
    phone = Phone(view.url)
    assert phone.join(view.code).status == 200
    return phone
