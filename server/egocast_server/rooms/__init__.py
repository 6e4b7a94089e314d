"""Room rosters, and the delivery of poses, voice and app messages to their members."""
