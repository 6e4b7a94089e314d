"""Liveness and readiness probes, which require no token."""

from fastapi import APIRouter

from egocast.errors import FullError
from egocast_server.api.dependencies import CurrentNode
from egocast_server.api.schemas import ProbeResponse

router = APIRouter()


@router.get("/healthz", name="alive")
async def check_liveness() -> ProbeResponse:
    """Succeed while the process responds."""
    return ProbeResponse(status="ok")


@router.get("/readyz", name="ready")
async def check_readiness(node: CurrentNode) -> ProbeResponse:
    """Succeed while the tracker is running and the node accepts joins."""
    if not node.is_ready:
        raise FullError("this node is not accepting joins")
    return ProbeResponse(status="ready")
