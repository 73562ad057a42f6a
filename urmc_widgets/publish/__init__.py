"""Output for readers without Python: pages, images and tables."""
