from support.fixtures import server  # noqa: F401
