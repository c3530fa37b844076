"""`berth dev` really posts to a webhook's URL, so no generated request may give it any but our own receiver's."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from requests import PreparedRequest

MALFORMED = b"{"


def confined_to(receiver_url: str) -> Callable[[PreparedRequest], PreparedRequest]:
    """An `auth` for `requests`. That sees a request last, as it will be sent, whichever operation it was made for."""

    def confine(request: PreparedRequest) -> PreparedRequest:
        path = unquote(request.path_url).lower()
        if request.body and "admin" in path and "webhooks" in path:
            request.body = confined_body(request.body, receiver_url)
            request.prepare_content_length(request.body)
        return request

    return confine


def confined_body(body: Any, receiver_url: str) -> bytes:
    try:
        document = json.loads(body)
    except ValueError:
        return MALFORMED

    match document:
        case {"url": str()}:
            document["url"] = receiver_url
        case list():
            # Serde also reads a struct from an array of its fields.
            document = [receiver_url if isinstance(field, str) else field for field in document]
    return json.dumps(document).encode()
