"""Timestamped frames from a camera, stream, file or browser. Nothing here knows of the game."""

import os

import cv2

# Both libraries print their own complaints, with any password in the URL.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
