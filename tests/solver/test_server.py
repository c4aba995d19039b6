"""The HTTP API of a real server on loopback."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import toys
from processes import serving

from sumwise import check
from sumwise.web.limits import MAX_BODY_BYTES, MAX_WAITING

LOST = "Bo had 24 figs but lost 6. How many are left?"


@pytest.fixture
def call(server):
    def call(route, body=None):
        connection = HTTPConnection(urlsplit(server).netloc, timeout=60)
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", route, content, {"Content-Type": "application/json"})
        response = connection.getresponse()
        reply = json.load(response)
        connection.close()
        return response.status, reply

    return call


def test_sixteen_clients_get_the_command_lines_answers(call, sumwise):
    texts = [row["text"] for row in toys.problems()[::2]] + ["No numbers", ""]
    expected = [json.loads(sumwise("solve", text, "--json").out) for text in texts]
    with ThreadPoolExecutor(16) as clients:
        replies = list(clients.map(lambda text: call("/api/solve", {"text": text}), texts * 3))
    assert replies == [(200, solution) for solution in expected * 3]
    _, batch = call("/api/solve/batch", {"texts": texts})
    assert [one["answer"] for one in batch["solutions"]] == [one["answer"] for one in expected]


@pytest.mark.parametrize(("answer", "verdict"), [("18 figs", "agrees"), (30, "disagrees"), (None, "no answer given")])
def test_check(call, answer, verdict):
    assert call("/api/check", {"text": LOST, "answer": answer})[1]["verdict"] == verdict


def test_a_batch_of_checks_is_marked_in_order_as_the_library_marks_it(call):
    answers = [{"answer": "18 figs"}, {"answer": 30}, {}, {"answer": 18, "key": "17"}]
    _, reply = call("/api/check/batch", {"problems": [{"text": LOST, **one} for one in answers]})
    assert [one["verdict"] for one in reply["checks"]] == ["agrees", "disagrees", "no answer given", "unsure"]
    assert reply["checks"] == [check(LOST, one.get("answer"), one.get("key")).to_dict() for one in answers]


def test_health_and_a_schema_that_fits_the_replies(call):
    assert call("/api/health") == call("/health") == (200, {"status": "ok"})
    _, schema = call("/openapi.json")
    assert set(schema["paths"]) == {"/api/solve", "/api/solve/batch", "/api/check", "/api/check/batch", "/api/health"}
    for route, name in [("/api/solve", "Solution"), ("/api/check", "CheckedSolution")]:
        assert call(route, {"text": LOST})[1].keys() == schema["components"]["schemas"][name]["properties"].keys()


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/api/solve", {}, 422, "text: Field required"),
        ("/api/solve", {"text": 3}, 422, "valid string"),
        ("/api/solve", b"{oops", 422, "JSON"),
        ("/api/solve", b"[" * 99999, 400, "parsing"),
        ("/api/solve", b" " * (MAX_BODY_BYTES + 1), 413, "limit of 2 MB"),
        ("/api/solve/batch", {"texts": [""] * 257}, 422, "at most 256"),
        ("/api/check", {"text": LOST, "answer": float("nan")}, 422, "answer"),
        ("/page/worksheet?name=a.csv", b"a,b", 422, "no column"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_its_cause(call, route, body, status, cause):
    code, reply = call(route, body)
    assert (code, cause in reply["detail"]) == (status, True)


@pytest.mark.parametrize("route", ["/api/solve", "/api/check", "/page/explain"])
def test_half_a_surrogate_pair_is_no_crash(call, route):
    assert call(route, {"text": f"\ud83d {LOST}", "answer": "\ud83d"})[0] in (200, 422)


def test_overload_is_refused_and_then_passes(call, server):
    address = urlsplit(server)
    with ExitStack() as stalled:
        for _ in range(MAX_WAITING):
            client = stalled.enter_context(socket.create_connection((address.hostname, address.port)))
            client.sendall(b"POST /api/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert any(call("/api/solve", {"text": LOST})[0] == 503 for _ in range(200))
        assert call("/api/health")[0] == 200
    assert any(call("/api/solve", {"text": LOST})[0] == 200 for _ in range(200))


def test_a_port_in_use_is_a_clear_error(sumwise, confident, server):
    result = sumwise("serve", "--port", urlsplit(server).port, "--model", confident)
    assert (result.status, "Cannot listen" in result.err) == (2, True)


def test_the_pages_files_have_their_types_whatever_the_system_says():
    as_on_windows = "import mimetypes; [mimetypes.add_type('text/plain', end) for end in ('.js', '.css', '.html')]"
    types = {"/": "text/html", "/static/page.js": "text/javascript", "/static/page.css": "text/css"}
    with serving(before=as_on_windows) as port:
        for route, expected in types.items():
            with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                connection.request("HEAD", route)
                assert connection.getresponse().headers.get_content_type() == expected
