"""Exchanging a token for a single-use ticket, and the ticket for the token."""

from fastapi import APIRouter, Response

from egocast_server.api.dependencies import BearerToken, CurrentNode, JsonDocument, verify_request_token
from egocast_server.api.schemas import RedeemBody, RedeemResponse, TicketResponse, describe_request_body
from egocast_server.auth.tokens import is_admin_token, read_expiry_s, verify_admin_token
from egocast_server.validation import validate_document

router = APIRouter(prefix="/v1/tickets")


@router.post("", status_code=201)
async def create_ticket(token: BearerToken, node: CurrentNode, response: Response) -> TicketResponse:
    """Return a single-use ticket for the request's access token or operator token."""
    if is_admin_token(token):
        verify_admin_token(token, "metrics", *node.keys.get_verification_keys())
    else:
        await verify_request_token(node, token)
    ticket, lifetime_s = node.tickets.create_ticket(token, read_expiry_s(token))
    response.headers["Cache-Control"] = "no-store"
    return TicketResponse(ticket=ticket, expires_s=int(lifetime_s))


@router.post("/redeem", openapi_extra=describe_request_body(RedeemBody.model_json_schema()))
async def redeem_ticket(document: JsonDocument, node: CurrentNode, response: Response) -> RedeemResponse:
    """Return the ticket's token, once. This route requires no token, and works on any node."""
    body = validate_document(RedeemBody, document)
    response.headers["Cache-Control"] = "no-store"
    return RedeemResponse(token=await node.tickets.redeem_ticket(body.ticket))
