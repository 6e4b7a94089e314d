"""The SDK's uses of the private APIs of aiortc and aioice. The server uses these modules too.

tests/integration/media/test_aiortc_patches.py tests the effect of each patch. Run it before upgrading either library.
"""
