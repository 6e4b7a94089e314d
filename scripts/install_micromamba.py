"""Install conda-forge's micromamba into the directory given as the only argument. The Makefile runs this."""

import asyncio
import sys

import rattler


async def install_micromamba(prefix: str) -> None:
    """Create an environment at `prefix` that holds `bin/micromamba`."""
    records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_micromamba(sys.argv[1]))
