"""Tests of the avatar downloader's lifecycle. tests/integration/sdk/test_client.py tests it with a server."""

import asyncio

import pytest

from egocast import Member, Participant
from egocast.client.avatar_downloader import AvatarDownloader
from egocast.client.http_client import HttpClient


async def test_closed_downloader_starts_no_download():
    http_client = HttpClient("http://127.0.0.1:8470", "")
    downloader = AvatarDownloader(http_client, pytest.fail, pytest.fail)
    await downloader.close()
    tasks_before = asyncio.all_tasks()
    downloader.update_avatar(Participant(Member(1, "a", "A", "headset", avatar_hash="0" * 64)))
    assert asyncio.all_tasks() == tasks_before
    await http_client.close()
