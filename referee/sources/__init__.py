"""Timestamped frames from a camera, stream, file or browser. Nothing here knows of the game."""

import os

import cv2

# Both libraries print their own complaints, with any password in the URL.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# Or one lock covers every open, and a stream that doesn't answer holds up all files. FFmpeg 4 and later need none.
os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "4")  # seconds; with its own 10 a camera outlasts closing
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
