"""The core: vision, the judge, the opponent, hints and the score, wired together. A host brings all I/O."""
