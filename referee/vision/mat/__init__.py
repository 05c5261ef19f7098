"""Finding the mat, placing the camera over it, and keeping hold of both from frame to frame."""
