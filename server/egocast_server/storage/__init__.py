"""Persistent records: typed repositories over a blob store on disk or in NATS."""
