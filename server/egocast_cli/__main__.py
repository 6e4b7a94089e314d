"""Makes `python -m egocast_cli` equivalent to `egocast`."""

import sys

from egocast_cli.main import main

sys.exit(main())
