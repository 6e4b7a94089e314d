"""One router for each group of HTTP routes.

FastAPI derives an operation id from a route's `name`, which defaults to its function's name. Generated clients
depend on these ids, so a route whose function is renamed keeps its `name`.
"""
