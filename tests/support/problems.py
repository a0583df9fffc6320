def assert_problem(response, status, *words, pointer=None):
    """An RFC 9457 answer that names each of `words`."""
    assert response.status_code == status, response.text
    is_for_inference = response.url.path.startswith("/v2")
    media_type = "application/json" if is_for_inference else "application/problem+json"
    assert response.headers["content-type"] == media_type
    problem = response.json()
    assert problem["status"] == status
    assert problem["type"].startswith("urn:spinet:problem:")
    assert problem["title"]
    for word in words:
        assert word in problem["detail"]
    if pointer is not None:
        assert pointer in [error["pointer"] for error in problem["errors"]]
