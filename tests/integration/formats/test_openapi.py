"""The OpenAPI schema keeps release 0.1.0's operation ids, from which client generators derive method names."""

import json

from support.golden_files import read_golden


async def test_operation_ids_equal_release(server):
    paths = (await server.send_request("GET", "/v1/openapi.json")).json()["paths"]
    operation_ids = {
        f"{method.upper()} {path}": operation["operationId"]
        for path, operations in paths.items()
        for method, operation in operations.items()
    }
    assert operation_ids.items() >= json.loads(read_golden("operation_ids.json")).items()
