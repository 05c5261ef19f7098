"""What is kept on disk: settings, games, video, and clips of wrong calls."""
