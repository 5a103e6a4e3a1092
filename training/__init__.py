"""Fits the embedding's weights, on synthetic ink and two public sets. See docs/recognition.md."""
