"""The pages whose URL differs from their file name. The application serves the other static files directly."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

STATIC_DIRECTORY = Path(__file__).parents[2] / "static"
router = APIRouter(include_in_schema=False)


@router.get("/ops")
async def get_operations_page() -> FileResponse:
    """The page contains no data: it requests that with the operator's token."""
    return FileResponse(STATIC_DIRECTORY / "ops.html")
