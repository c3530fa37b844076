"""The servers that the tests share, both on loopback."""

import os
from collections.abc import Iterator
from contextlib import closing

import pytest

from dev import Dev
from recorder import Recorder
from servers import berth_dev, serving


@pytest.fixture(scope="session")
def recorder() -> Recorder:
    return Recorder()


@pytest.fixture(scope="session")
def dev(recorder: Recorder, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Dev]:
    data = tmp_path_factory.mktemp("berth") / "data"
    with serving(recorder.handler()) as stripe_url, berth_dev(os.environ["BERTH"], data, stripe_url) as url:
        started = Dev(url)
        with closing(started.http):
            yield started
