"""What runs in a worker: decoding, tracking and keyframe selection. It imports no networking, so it starts quickly."""
