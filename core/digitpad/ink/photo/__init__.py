"""The writing in a photo, a scan or a screenshot. Start at `picture`."""
