"""Reading, writing and replaying recorded video and tracking."""
