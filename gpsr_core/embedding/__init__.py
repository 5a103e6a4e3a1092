"""The learned embedding: two views of ink, and the networks that turn each into a vector."""
