import itertools

import pytest

from service import Service

_numbers = itertools.count()


class Model:
    """One model name on a server."""

    def __init__(self, service):
        self.service = service
        self.name = f"m{next(_numbers)}"
        self.path = f"/v1/models/{self.name}"

    def post(self, route, body, headers=None):
        return self.service.post(self.path + route, body, headers)

    def get(self, route=""):
        return self.service.get(self.path + route)

    def try_fit(self, records, *features, route="/fit", **spec):
        return self.post(route, {**spec, **({"features": list(features)} if features else {}), "records": records})

    def fit(self, records, *features, **spec):
        self.description = self.try_fit(records, *features, **spec).ok().json()
        return self

    def data(self, body, query="", headers=None):
        return self.post("/transform" + query, body, headers).ok().json()["data"]

    def levels(self, query=""):
        return self.get("/levels" + query).ok().json()["levels"]

    def level_names(self, query=""):
        return [level["level"] for level in self.levels(query)]


@pytest.fixture(scope="session")
def service():
    with Service() as shared:
        yield shared


@pytest.fixture
def new(service):
    """Makes a model with a name of its own, on the shared server or on another."""
    return lambda on=service: Model(on)
