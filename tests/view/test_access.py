import json
import stat

import pytest

from companion.events.actions import Understood
from companion.language.parser import parse
from companion.view import pages
from companion.view.access import CODE_DIGITS, FREE_GUESSES, KEY_FILE, Access, TooManyGuesses
from companion.view.server import TableView
from tests.view.phone import PATIENCE, Phone, another_code

READS = ["/api/state", "/api/invitation", "/api/invitation.svg", "/api/live"]
WRITES = ["/api/tap", "/api/shut-out"]
UNDO = {"tap": "undo"}


def serve(state_dir, port=0):
    return TableView(print, "127.0.0.1", port, state_dir)


@pytest.mark.parametrize("key", [None, "", "0" * 64, "æøå"])
def test_a_stranger_can_read_and_change_nothing(view, posted, key):
    stranger, code = Phone(view.url), view.code
    stranger.cookie = None if key is None else f"olsen-{stranger.port}={key}"
    assert {stranger.get(path).status for path in READS} == {401}
    assert {stranger.post(path, UNDO).status for path in WRITES} == {401}
    with stranger.open_live() as page:
        assert page.status == 401
    assert (posted, view.code) == ([], code)


def test_a_wrong_code_lets_nobody_in(view, posted):
    stranger = Phone(view.url)
    for code in (another_code(view.code), "", view.code[:-1], view.code + "0", "١٢٣٤٥٦", "\ud800"):
        assert stranger.join(code).status == 401
    assert stranger.join(int(view.code)).status == 400
    assert stranger.tap("undo").status == 401
    assert (stranger.cookie, posted) == (None, [])


def test_the_right_code_gives_a_cookie_that_scripts_and_other_sites_cannot_use(view, posted):
    phone = Phone(view.url)
    cookie = phone.join(view.code).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Strict" in cookie
    assert phone.tap("undo").status == 200
    assert [reading.text for reading in posted] == ["angre"]


@pytest.mark.parametrize(
    "origin",
    ["http://evil.example", "null", "http://127.0.0.1:1", "http://{}.evil.example", "https://{}"],
)
def test_a_foreign_origin_changes_nothing_even_with_the_key(view, phone, posted, origin):
    origin, code = origin.format(phone.host), view.code
    assert {phone.post(path, UNDO, Origin=origin).status for path in WRITES} == {403}
    assert phone.get(Origin=origin).status == 403
    assert phone.join(code, Origin=origin).status == 403
    with phone.open_live(origin) as page:
        assert page.status == 403
    assert (posted, view.code) == ([], code)


def test_only_reading_may_go_without_an_origin(phone, posted):
    assert phone.get(Origin=None).status == 200
    assert phone.post("/api/tap", UNDO, Origin=None).status == 403
    assert posted == []


def test_a_rebound_name_gets_nothing(view, phone, posted):
    host = f"evil.example:{phone.port}"
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert {phone.get(path, **headers).status for path in ["/", *READS]} == {403}
    assert phone.post("/api/tap", UNDO, **headers).status == 403
    assert phone.join(view.code, **headers).status == 403
    assert posted == []


def test_guessing_closes_the_door_until_the_table_asks_for_the_code(view, phone):
    guesser = Phone(view.url)
    assert {guesser.join(another_code(view.code)).status for _ in range(FREE_GUESSES)} == {401}
    refused = guesser.join(view.code)
    assert refused.status == 429
    assert int(refused.headers["Retry-After"]) > 3600
    assert phone.get().status == 200

    view.notify(0, Understood(parse("spar fem")))
    assert guesser.join(view.code).status == 429
    view.notify(0, Understood(parse("hva er koden")))
    assert guesser.join(view.code).status == 200


def test_a_year_of_guessing_covers_under_one_code_in_400():
    now, guesses = 0.0, 0
    access = Access(None, clock=lambda: now)
    while now < 365 * 24 * 3600 and guesses < 10**CODE_DIGITS:
        try:
            access.join("wrong")
            guesses += 1
        except TooManyGuesses as refusal:
            now += refusal.wait
    assert FREE_GUESSES < guesses < 10**CODE_DIGITS / 400


def test_a_phone_stays_joined_through_a_restart(tmp_path):
    state_dir = tmp_path / "not" / "yet" / "made"
    with serve(state_dir) as view:
        phone = Phone(view.url)
        phone.join(view.code)
    with serve(state_dir, phone.port):
        assert phone.get().status == 200
    assert stat.S_IMODE((state_dir / KEY_FILE).stat().st_mode) == 0o600


def test_a_version_1_key_file_is_read_and_made_private(tmp_path):
    path = tmp_path / "view-key.json"
    path.write_text('{"version": 1, "key": "%s"}' % ("5a" * 32))
    path.chmod(0o644)
    access = Access(tmp_path)
    access.restore()
    assert access.admits("5a" * 32)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "content", [b"", b"\xff\0", b"[" * 4000, b'{"version": 1, "key": ""}', b'{"version": 2}']
)
def test_a_damaged_key_file_is_replaced_and_admits_nobody(tmp_path, content):
    path = tmp_path / KEY_FILE
    path.write_bytes(content)
    access = Access(tmp_path)
    access.restore()
    assert not access.admits("")
    assert access.join(access.code) == json.loads(path.read_text())["key"]


@pytest.mark.parametrize("folder", [None, "a-file/state"])
def test_the_view_works_with_nowhere_to_save(tmp_path, folder):
    (tmp_path / "a-file").touch()  # stops root too, which a mode would not
    with serve(folder and tmp_path / folder) as view:
        phone = Phone(view.url)
        assert phone.join(view.code).status == 200
        assert phone.post("/api/shut-out", {}).json() == {"saved": False}
        assert phone.get().status == 200


def test_shutting_out_ends_open_pages_and_outlasts_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "STALL_SECONDS", 10 * PATIENCE)
    with serve(tmp_path) as view:
        parent, guest, old_code = Phone(view.url), Phone(view.url), view.code
        parent.join(old_code)
        guest.join(old_code)
        with guest.open_live() as page:
            assert page.receive()
            assert parent.post("/api/shut-out", {}).json() == {"saved": True}
            assert page.receive() is None
        assert (guest.get().status, guest.join(old_code).status) == (401, 401)
        assert parent.get("/api/invitation").json() == {"code": view.code}
    with serve(tmp_path, parent.port):
        assert (parent.get().status, guest.get().status) == (200, 401)


def test_deleting_the_key_file_shuts_everyone_out_at_the_next_start(tmp_path):
    with serve(tmp_path) as view:
        phone = Phone(view.url)
        phone.join(view.code)
    (tmp_path / KEY_FILE).unlink()
    with serve(tmp_path, phone.port):
        assert phone.get().status == 401


def test_a_joined_phone_lets_a_new_one_in_after_too_many_wrong_codes(view, phone):
    guest = Phone(view.url)
    for _ in range(FREE_GUESSES):
        guest.join(another_code(view.code))
    assert guest.get("/api/invitation").status == 401
    assert phone.get("/api/invitation?refresh").status == 200
    assert guest.join(view.code).status == 429
    assert phone.get("/api/invitation").status == 200
    assert guest.join(view.code).status == 200
