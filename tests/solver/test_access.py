"""Who may call the server. Every request goes to loopback; the other names are only in its headers."""

import json
from http.client import HTTPConnection

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import LOST, MODEL, serving
from starlette.datastructures import Headers

from sumwise.web.access import Access

SCHOOL = "https://school.example"


def call(port, method="POST", route="/api/solve", **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()} | {"Content-Type": "application/json"}
    connection.request(method, route, json.dumps({"text": LOST}) if method == "POST" else None, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


@pytest.fixture(scope="module")
def port():
    flags = ["--allow-host", "Maths.example:8443", "--allow-host", "b.example"]
    with serving(*flags, "--allow-origin", "https://School.example:443/", "--allow-origin", "http://[::1]:3") as port:
        yield port


@pytest.mark.parametrize("name", ["localhost", "LOCALHOST", "127.0.0.1", "[::1]", "maths.example", "b.example"])
def test_its_own_names_and_pages_are_served(port, name):
    assert call(port, Host=f"{name}:{port}").status == call(port, Host=name).status == 200
    assert call(port, Host=f"{name}:{port}", Origin=f"http://{name.lower()}:{port}").status == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "other.example@localhost", "[::2]", "["])
@pytest.mark.parametrize(("method", "route"), [("POST", "/api/solve"), ("GET", "/"), ("GET", "/static/page.js")])
def test_another_host_is_refused(port, host, method, route):
    response = call(port, method, route, Host=host, Origin=f"http://{host}", Sec_Fetch_Site="same-origin")
    assert (response.status, "--allow-host" in json.loads(response.text)["detail"]) == (403, True)


@pytest.mark.parametrize("origin", ["https://other.example", "http://school.example", "http://localhost:1", "null", ""])
@pytest.mark.parametrize("route", ["/api/solve", "/page/worksheet?name=a.txt"])
def test_another_origin_is_refused(port, origin, route):
    response = call(port, route=route, Origin=origin)
    assert (response.status, "--allow-origin" in response.text) == (403, True)
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("origin", [SCHOOL, "http://[::1]:3"])
def test_an_allowed_origin_may_ask_first_and_read_replies_and_errors(port, origin):
    asking = {"Access_Control_Request_Method": "POST", "Access_Control_Request_Headers": "content-type"}
    responses = [call(port, "OPTIONS", Origin=origin, **asking), call(port, Origin=origin)]
    responses.append(call(port, route="/api/solve/batch", Origin=origin))
    assert [response.status for response in responses] == [200, 200, 422]
    assert {response.headers["Access-Control-Allow-Origin"] for response in responses} == {origin}


def test_its_own_page_works_behind_a_proxy_that_rewrites_the_host(port):
    assert call(port, Origin="https://proxy.example", Sec_Fetch_Site="same-origin").status == 200
    assert call(port, Origin="https://proxy.example", Sec_Fetch_Site="same-site").status == 403


@pytest.mark.parametrize(("address", "for_any_name"), [("127.0.0.1", 403), ("0.0.0.0", 200)])
def test_by_default_any_host_is_served_only_beyond_loopback_and_another_origin_never(address, for_any_name):
    with serving("--host", address) as port:
        assert call(port, Host="pc7:8080").status == for_any_name
        assert call(port, Host="pc7:8080", Origin="http://pc7:8080").status == for_any_name
        assert call(port, Origin=SCHOOL).status == 403
        assert call(port, Origin=f"http://localhost:{port}").status == 200


@pytest.mark.parametrize(
    ("flag", "value"),
    [("--allow-origin", "school.example"), ("--allow-origin", f"{SCHOOL}/maths"), ("--allow-host", SCHOOL)],
)
def test_a_value_that_could_match_nothing_is_a_clear_error(sumwise, flag, value):
    result = sumwise("serve", "--port", 0, "--model", MODEL, flag, value)
    assert (result.status, f"{flag} takes one" in result.err) == (2, True)


@given(*[st.text("ab1.:/[]@%*# \xe9", min_size=1)] * 2)
def test_no_odd_header_crashes_or_passes_unless_all_are_allowed(host, origin):
    headers = Headers({"host": host, "origin": f"http://{origin}"})
    assert Access.allowing(["*"], ["*"]).objection(headers) is None
    assert Access().objection(Headers({"host": "localhost", "origin": f"http://{origin}"}))
    assert Access().objection(headers)
