from openapi_schema_validator import OAS30Validator
from openapi_spec_validator import validate

from tables import feature, random_records


def test_the_document_is_valid_and_replies_follow_it(service, new):
    document, records = service.get("/openapi.json").ok().json(), random_records(16)
    validate(document)
    model = new().fit(records, feature("onehot", min_count=9), target="k")
    bodies = {
        "fit": records,
        "transform": records,
        "suggest": records,
        "fitTransform": records,
        "setAlias": {"version": 1},
        "inverseTransform": model.post("/transform", records).json(),
        "infer": {"inputs": [{"name": "c", "datatype": "BYTES", "shape": [1], "data": ["x"]}]},
    }
    succeeded = 0
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name = new().name if operation["operationId"].startswith("fit") or method == "delete" else model.name
            reply = service.request(
                method.upper(),
                path.format(name=name, ref=name, version=1, alias="a", file="main.js"),
                bodies.get(operation["operationId"]),
            )
            response = operation["responses"].get(str(reply.status), operation["responses"]["default"])
            response = (
                document["components"]["responses"][response["$ref"].rpartition("/")[2]]
                if "$ref" in response
                else response
            )
            if reply.headers["Content-Type"] == "application/json":
                OAS30Validator(
                    response["content"]["application/json"]["schema"] | {"components": document["components"]}
                ).validate(reply.json())
                succeeded += reply.status < 300
    assert succeeded >= 26
