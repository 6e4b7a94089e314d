"""The `egocast` command-line program."""
