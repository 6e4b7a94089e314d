from support.fixtures import cluster, page, secrets, server, tracker_inputs  # noqa: F401
