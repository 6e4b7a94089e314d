"""Code blocks from the docs, which tests run as written."""

import re

from support.paths import REPOSITORY_ROOT


def read_doc_snippet(page, *texts):
    """Return the first code block in docs/`page` that contains all of `texts`."""
    blocks = re.findall(r"^```\w*\n(.*?)^```", (REPOSITORY_ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    return next(block for block in blocks if all(text in block for text in texts))
