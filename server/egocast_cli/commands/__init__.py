"""One module for each subcommand, with `add_arguments(parser)` and `run_command(args)`.

A module imports its heavy dependencies inside `run_command`, so that `--help` is fast and thread limits take effect.
"""
