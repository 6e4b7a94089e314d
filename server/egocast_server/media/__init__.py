"""The transport of one client: UDP, control channel, clocks, rate limits and video decoding."""
