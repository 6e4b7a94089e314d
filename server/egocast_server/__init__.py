"""The egocast server: it receives headsets' video over WebRTC, and sends poses and avatars to their rooms."""
