"""Signing in to the meeting page with a link or a token, and joining while the server is unreachable."""

from support.browser import assert_accessible, create_ticket_link, open_link, open_viewer, wait_for_text


async def test_ticket_link_survives_reload_and_works_in_one_tab_only(page, server):
    link = await create_ticket_link(server, server.create_token("alice"))
    await open_link(page, link)
    await page.click("#join")
    await wait_for_text(page, "#people", "aliceYou")
    assert page.url == f"{server.url}/"
    assert await page.evaluate("[history.state, history.length]") == [None, 2]  # The first entry is about:blank.

    await page.reload()
    await wait_for_text(page, "#people", "aliceYou")

    await open_link(page, link)
    await wait_for_text(page, "#lobby", "Ready to join")

    await page.evaluate("sessionStorage.clear()")
    await open_link(page, link)
    await wait_for_text(page, "#problem", "used")


async def test_sign_in_form_explains_rejection_and_accepts_pasted_link(page, server):
    await open_viewer(page, server, server.create_token("viewer")[:-4] + "AAAA")
    await wait_for_text(page, "#problem", "not signed")
    assert page.url == f"{server.url}/"
    await assert_accessible(page)

    await page.locator("#token").press_sequentially("a.b.c\n")
    await wait_for_text(page, "#problem", "This is not a token")
    assert await page.input_value("#token") == ""

    link = await create_ticket_link(server, server.create_token("viewer"))
    await page.fill("#token", f"Join us at <{link}>")
    await page.press("#token", "Enter")
    await page.click("#join")
    await wait_for_text(page, "#status", "Connected")


async def test_join_is_retried_through_reload_during_outage(page, server):
    link = await create_ticket_link(server, server.create_token("alice"))
    await page.route("**/v1/**", lambda route: route.abort())
    await open_link(page, link)
    await wait_for_text(page, "#outage", "cannot be reached")

    await page.route("**/v1/join", lambda route: route.abort())
    await page.unroute("**/v1/**")
    await page.click("#join")
    await wait_for_text(page, "#outage", "Could not join")

    await page.reload()
    await wait_for_text(page, "#outage", "Could not join")
    await page.unroute("**/v1/join")
    await wait_for_text(page, "#status", "Connected")
    assert await page.text_content("#outage") == ""
