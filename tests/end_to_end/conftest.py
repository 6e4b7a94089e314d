from support.fixtures import cluster, page, server, tracker_inputs  # noqa: F401
