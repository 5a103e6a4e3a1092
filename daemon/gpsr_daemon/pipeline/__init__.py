"""From touches to verdicts, with no I/O: motions, drawings, and the gestures that they match."""
